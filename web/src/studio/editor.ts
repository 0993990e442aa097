// One CodeMirror view over the files of a world, each with its own history.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { lintGutter, lintKeymap, setDiagnostics, type Diagnostic } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, StateEffect, StateField } from "@codemirror/state";
import type { Extension, Transaction, TransactionSpec } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { highlightActiveLine, highlightSpecialChars } from "@codemirror/view";
import type { DecorationSet } from "@codemirror/view";
import { button, element, find, notify, worded } from "../dom";
import type { Cursor, Edit, Finding, Fix, Place, Row, Styled, WorldFile } from "../protocol";
import { filesToFollow, following, linkedHistory, linking } from "./linked-edits";

const setStyles = StateEffect.define<DecorationSet>();

/** The core's highlighting, carried along by edits until the next arrives. */
const styles = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, { effects, changes }) =>
    effects.find((effect) => effect.is(setStyles))?.value ?? old.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

const marks = new Map<string, Decoration>();

function markOf(style: string): Decoration {
  const mark = marks.get(style) ?? Decoration.mark({ class: `is-${style}` });
  marks.set(style, mark);
  return mark;
}

export class Editor {
  readonly view = new EditorView({ parent: find("#editor") });
  /** Counts changes. An answer about an earlier text is of no use. */
  version = 0;
  private files: WorldFile[] = [];
  private states: EditorState[] = [];
  private scrolls: StateEffect<unknown>[] = [];
  private shown = 0;

  constructor(
    private readonly language: () => Extension,
    private readonly changed: () => void,
  ) {}

  get texts(): WorldFile[] {
    return this.files.map((file, index) => ({ ...file, text: this.state(index).doc.toString() }));
  }

  cursor(at: number = this.view.state.selection.main.head): Cursor {
    return { file: this.shown, at };
  }

  /** The place and the text of a row, or of the last one if the file has shrunk since. */
  row({ file, line }: Row): [Place, string] {
    const { doc } = this.state(file);
    const { from, to, text } = doc.line(Math.min(line + 1, doc.lines));
    return [{ file, from, to }, text];
  }

  open(files: WorldFile[], place: Cursor = { file: 0, at: 0 }): void {
    this.version += 1;
    [this.files, this.scrolls] = [files, []];
    this.states = files.map((file) => this.stateOf(file));
    this.mount(place.file < files.length ? place.file : 0);
    const anchor = Math.min(place.at, this.view.state.doc.length);
    this.view.dispatch({ selection: { anchor }, scrollIntoView: true });
  }

  reveal({ file, from, to }: Place): void {
    this.show(file);
    const [anchor, head] = [from, to].map((at) => Math.min(at, this.view.state.doc.length));
    const effects = EditorView.scrollIntoView(anchor ?? 0, { y: "center" });
    this.view.dispatch({ selection: { anchor: anchor ?? 0, head }, effects });
  }

  apply(edits: Edit[]): void {
    const files = [...new Set(edits.map((edit) => edit.file))];
    for (const file of files) {
      const changes = edits.filter((edit) => edit.file === file);
      this.update(file, { changes, ...linking(files) });
    }
  }

  /** Leaves the caret after the new text, or over the part of it that is to be written. */
  fix({ edit, placeholder }: Fix): void {
    this.apply([edit]);
    const from =
      edit.from + (placeholder ? edit.insert.lastIndexOf(placeholder) : edit.insert.length);
    this.reveal({ file: edit.file, from, to: from + (placeholder?.length ?? 0) });
    this.view.focus();
  }

  paint(styled: Styled[][]): void {
    styled.forEach((ranges, file) => {
      const set = Decoration.set(ranges.map(([from, to, style]) => markOf(style).range(from, to)));
      this.update(file, { effects: setStyles.of(set) });
    });
  }

  underline(findings: Finding[]): void {
    const version = this.version;
    const diagnostic = ({ place, severity, inFull, code, fixes }: Finding): Diagnostic => {
      const actions = fixes.map((fix) => ({
        name: fix.title.replaceAll("`", ""),
        apply: () => version === this.version && this.fix(fix),
      }));
      const renderMessage = (): Node => element("span", "", ...worded(inFull));
      const [{ from, to }, message] = [place, inFull.replaceAll("`", "")];
      return { from, to, severity, message, renderMessage, source: code, actions };
    };
    this.states.forEach((_, file) => {
      const here = findings.filter((it) => it.place.file === file && !it.isSubsumed);
      this.update(file, setDiagnostics(this.state(file), here.map(diagnostic)));
    });
  }

  private state(file: number): EditorState {
    return (file !== this.shown && this.states[file]) || this.view.state;
  }

  private update(file: number, spec: TransactionSpec): void {
    if (file === this.shown) return this.view.dispatch(spec);
    const transaction = this.state(file).update(spec);
    this.states[file] = transaction.state;
    if (transaction.docChanged) this.edited();
  }

  /** What undid a linked edit in the shown file undoes it in the others. */
  private follow(leader: Transaction): void {
    for (const file of filesToFollow(leader).filter((it) => it !== this.shown)) {
      const step = following(leader, this.state(file));
      if (step) this.states[file] = step.state;
      else notify(`${this.files[file]?.name} has been changed since, so it was left as it is.`);
    }
  }

  private edited(): void {
    this.version += 1;
    this.changed();
  }

  private show(file: number): void {
    if (file === this.shown) return;
    this.states[this.shown] = this.view.state;
    this.scrolls[this.shown] = this.view.scrollSnapshot();
    this.mount(file);
    this.view.dispatch({ effects: this.scrolls[file] ?? EditorView.scrollIntoView(0) });
  }

  private mount(file: number): void {
    this.shown = file;
    this.view.setState(this.states[file] ?? EditorState.create());
    const tab = ({ name }: WorldFile, index: number): HTMLElement => {
      const made = button(name, "", () => (this.show(index), this.view.focus()));
      made.setAttribute("aria-pressed", String(index === file));
      return made;
    };
    find("#files").replaceChildren(...this.files.map(tab));
  }

  private stateOf({ name, role, text }: WorldFile): EditorState {
    const extensions = [
      role ? this.language() : [],
      [styles, history(), linkedHistory, lineNumbers(), lintGutter(), highlightActiveLine()],
      [highlightSpecialChars(), EditorView.lineWrapping],
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
      EditorView.contentAttributes.of({ "aria-label": name }),
      EditorView.updateListener.of((update) => {
        update.transactions.forEach((it) => this.follow(it));
        if (update.docChanged) this.edited();
      }),
    ];
    return EditorState.create({ doc: text, extensions });
  }
}
