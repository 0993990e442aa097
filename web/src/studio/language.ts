// What the editor knows of the format, all of which it asks the core.

import { acceptCompletion, autocompletion } from "@codemirror/autocomplete";
import type { CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { hoverTooltip, keymap, showDialog, type KeyBinding, type Tooltip } from "@codemirror/view";
import { Core } from "../core";
import { element, messageOf, notify, worded } from "../dom";
import type { Edition, Finding } from "../protocol";
import type { Editor } from "./editor";

export class Language {
  readonly core: Core<"studio">;
  /** The version of the editor's text that the core has, and its title. */
  private reading: [number, Promise<string>] | undefined;

  constructor(
    module: WebAssembly.Module,
    private readonly editor: Editor,
    private readonly edition: () => Edition,
  ) {
    this.core = new Core(module, "studio");
  }

  get extension(): Extension {
    const binding = (key: string, act: () => Promise<void>): KeyBinding => ({
      key,
      run: (): boolean => (act().catch((error) => notify(messageOf(error))), true),
    });
    return [
      autocompletion({ override: [(context) => this.complete(context)], icons: false }),
      hoverTooltip((_, at, side) => this.describe(side < 0 ? at - 1 : at)),
      keymap.of([
        { key: "Tab", run: acceptCompletion },
        binding("F2", () => this.rename()),
        binding("F12", () => this.goToDeclaration()),
        binding("Shift-Alt-f", () => this.format()),
      ]),
    ];
  }

  /** Resolves to the title. */
  read(): Promise<string> {
    if (this.reading?.[0] !== this.editor.version || !this.core.isRunning) {
      this.reading = [this.editor.version, this.core.ask("read", this.edition())];
    }
    return this.reading[1];
  }

  /** Highlights the text. Its findings are returned, since the prover may know more by now. */
  async mark(): Promise<Finding[] | undefined> {
    const marks = await this.whileCurrent(() => this.core.ask("marks", null));
    if (marks) this.editor.paint(marks.styles);
    return marks?.findings;
  }

  async format(): Promise<void> {
    this.editor.apply((await this.whileCurrent(() => this.core.ask("format", null))) ?? []);
  }

  async rename(): Promise<void> {
    const { view } = this.editor;
    const [cursor, version] = [this.editor.cursor(), this.editor.version];
    const named = await this.whileCurrent(() => this.core.ask("describe", cursor));
    if (!named?.declaration)
      return notify("Put the cursor on a room's id, an object, a flag or a counter.");
    const input = { name: "name", value: view.state.sliceDoc(named.place.from, named.place.to) };
    const asked = { label: "Rename to", input, focus: true, top: true, submitLabel: "Rename" };
    const form = await showDialog(view, asked).result;
    view.focus();
    if (!form || version !== this.editor.version) return;
    const name = String(new FormData(form).get("name"));
    const edits = await this.whileCurrent(() => this.core.ask("rename", { cursor, name }));
    this.editor.apply(edits ?? []);
  }

  private async goToDeclaration(): Promise<void> {
    const named = await this.whileCurrent(() => this.core.ask("describe", this.editor.cursor()));
    if (named?.declaration) this.editor.reveal(named.declaration);
  }

  private async complete({ pos, explicit }: CompletionContext): Promise<CompletionResult | null> {
    const found = await this.whileCurrent(() => this.core.ask("complete", this.editor.cursor(pos)));
    if (!found || (found.from === pos && !explicit)) return null;
    // With a name typed in full, Enter should begin a new line.
    const typed = this.editor.view.state.sliceDoc(found.from, pos).toUpperCase();
    if (!explicit && found.offers.some(([name]) => name.toUpperCase() === typed)) return null;
    return {
      from: found.from,
      options: found.offers.map(([label, detail]) => ({ label, detail })),
    };
  }

  private async describe(at: number): Promise<Tooltip | null> {
    const named = await this.whileCurrent(() => this.core.ask("hover", this.editor.cursor(at)));
    if (!named) return null;
    const dom = element("div", "description-tip", ...worded(named.text));
    return { pos: named.place.from, end: named.place.to, create: () => ({ dom }) };
  }

  /** Undefined if the text was changed before the answer came. */
  private async whileCurrent<Answer>(ask: () => Promise<Answer>): Promise<Answer | undefined> {
    const { version } = this.editor;
    const [, answer] = await Promise.all([this.read(), ask()]);
    return version === this.editor.version ? answer : undefined;
  }
}
