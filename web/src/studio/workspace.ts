// Keeps the proof, the game and the map up with the text.

import { Core, Stopped } from "../core";
import { button, find, messageOf, notify, retract } from "../dom";
import type { Edit, Edition, Finding, Place, Retest, WorldFile } from "../protocol";
import { Editor } from "./editor";
import { Language } from "./language";
import { MapPane } from "./map-pane";
import { ProofPane } from "./proof-pane";
import { GamePane } from "./game-pane";
import { showTranscripts } from "./transcript-list";
import type { Whereabouts } from "./whereabouts";

/** Milliseconds after a keystroke: until it is marked, until it is proved, and until a proof is late. */
const MARKING = 60;
const PROVING = 350;
const LATE = 1000;

/** Changes one world. Where `change` gives nothing, it stays as it is. */
export type Amend = (change: (now: Edition) => Promise<Edition | undefined>) => Promise<void>;

/** A narrow window shows one pane at a time. */
export function showPane(name: string): void {
  find("main").dataset.pane = name;
  for (const tab of find("#panes").querySelectorAll("button")) {
    tab.setAttribute("aria-pressed", String(tab.dataset.pane === name));
  }
}

/** Replaces only what lies between the parts that stay, so that the caret stays too. */
function editOf(file: number, before: string, after: string): Edit[] {
  if (before === after) return [];
  const shorter = Math.min(before.length, after.length);
  let [from, tail] = [0, 0];
  while (from < shorter && before[from] === after[from]) from++;
  while (from + tail < shorter && before.at(-tail - 1) === after.at(-tail - 1)) tail++;
  return [{ file, from, to: before.length - tail, insert: after.slice(from, after.length - tail) }];
}

function withTranscript(edition: Edition, name: string, text?: string): Edition {
  const transcripts = edition.transcripts.filter((it) => it.name !== name);
  if (text) transcripts.push({ name, role: null, text });
  return { ...edition, transcripts: transcripts.sort((a, b) => a.name.localeCompare(b.name)) };
}

export class Workspace {
  readonly editor: Editor;
  readonly language: Language;
  private readonly prover: Core<"studio">;
  private readonly proof: ProofPane;
  readonly game: GamePane;
  private readonly map: MapPane;
  private opened: Edition = {
    name: "",
    files: [],
    transcripts: [],
    pictures: [],
    goals: [],
    seed: null,
    forfeit: false,
  };
  private timers: ReturnType<typeof setTimeout>[] = [];
  /** The most that is known of the present text. */
  private findings: Finding[] | undefined;

  constructor(
    private readonly module: WebAssembly.Module,
    private readonly changed: () => void,
    private readonly titled: (title: string) => void,
    explain: (code: string) => void,
    amender: () => Amend,
  ) {
    this.editor = new Editor(
      () => this.language.extension,
      () => this.edited(),
    );
    this.language = new Language(module, this.editor, () => this.edition);
    this.prover = new Core(module, "studio", (findings) => {
      this.proof.wait(findings);
      this.editor.underline((this.findings = findings));
    });
    this.map = new MapPane((place) => this.reveal(place));
    this.game = new GamePane(module, {
      shown: (scene) => this.map.standIn(scene.roomId),
      row: (row) => this.editor.row(row),
      reveal: (place) => this.reveal(place),
      point: (place) => this.editor.reveal(place),
      keeper: () => this.keep.bind(this, amender()),
    });
    this.proof = new ProofPane({
      reveal: (place) => this.reveal(place),
      point: (place) => this.editor.reveal(place),
      fix: (fix) => (showPane("writing"), this.editor.fix(fix)),
      enact: (finding) => (showPane("game"), this.game.enact(finding)),
      watchWin: () => this.watchWin(),
      explain,
      chooseGoal: (room) => this.chooseGoal(room),
    });
    for (const tab of find("#panes").querySelectorAll("button")) {
      tab.onclick = () => showPane(tab.dataset.pane ?? "");
    }
  }

  get edition(): Edition {
    return { ...this.opened, files: this.editor.texts };
  }

  open(edition: Edition, isSameWorld: boolean, last?: Whereabouts): void {
    this.opened = edition;
    this.editor.open(edition.files, isSameWorld ? this.editor.cursor() : last?.cursor);
    if (!isSameWorld) {
      this.game.forget();
      this.game.bookmark = last?.bookmark;
      this.map.view.explain("");
      this.proof.wait([]);
      this.showTranscripts([]);
      for (const topic of ["#publish", "#release"]) retract(topic);
    }
    this.refresh(0);
  }

  /** The same world, changed. The editor keeps its history, unless the files are others. */
  amend(edition: Edition): void {
    const { texts } = this.editor;
    const frame = (files: WorldFile[]): string =>
      JSON.stringify(files.map((file) => [file.name, file.original]));
    if (frame(texts) === frame(edition.files)) {
      this.opened = edition;
      this.editor.apply(
        texts.flatMap((it, at) => editOf(at, it.text, edition.files[at]?.text ?? "")),
      );
    } else {
      this.open(edition, true);
    }
    this.edited();
  }

  /** In a worker of its own, which no edit stops. */
  async askOnce<Answer>(
    ask: (core: Core<"studio">) => Promise<Answer>,
    edition: Edition = this.edition,
  ): Promise<Answer> {
    const core = new Core(this.module, "studio");
    try {
      await core.ask("read", edition);
      return await ask(core);
    } finally {
      core.stop();
    }
  }

  private reveal(place: Place): void {
    showPane("writing");
    this.editor.reveal(place);
    this.editor.view.focus();
  }

  /** It is played once more first, since its hints may be from before an edit. */
  private async keep(amend: Amend, text: string): Promise<string> {
    let name = "";
    await amend(async (edition) => {
      const names = edition.transcripts.map((it) => it.name);
      const free = [...Array(names.length + 1).keys()].map((at) => `played-${at + 1}.transcript`);
      name = free.find((it) => !names.includes(it)) ?? "";
      const alone = { ...edition, transcripts: [{ name, role: null, text }] };
      const [result] = await this.askOnce((core) => core.ask("test", null), alone);
      return withTranscript(edition, name, result?.now ?? text);
    });
    return name;
  }

  private showTranscripts(results: Retest[]): void {
    this.proof.mention(results.filter((it) => it.difference).length);
    showTranscripts(results, {
      replace: (name, text) => this.amend(withTranscript(this.edition, name, text)),
      play: (commands) => (showPane("game"), this.game.perform(commands)),
    });
  }

  private chooseGoal(room: string): void {
    this.opened = { ...this.opened, goals: room ? [room] : [] };
    this.edited();
  }

  private edited(): void {
    this.changed();
    this.refresh(PROVING);
  }

  private refresh(delay: number): void {
    this.timers.forEach(clearTimeout);
    this.findings = undefined;
    this.proof.expire();
    if (this.prover.isBusy) this.prover.stop();
    this.timers = [
      setTimeout(() => this.mark(), Math.min(delay, MARKING)),
      setTimeout(() => this.prove(), delay),
      setTimeout(() => this.game.follow(this.edition), delay),
      setTimeout(() => this.proof.isStale && this.proof.wait(this.findings ?? []), delay + LATE),
    ];
  }

  private async mark(): Promise<void> {
    try {
      const findings = await this.language.mark();
      if (!findings) return;
      if (!this.findings) this.editor.underline((this.findings = findings));
      this.titled(await this.language.read());
    } catch (error) {
      notify(messageOf(error));
    }
  }

  private async prove(): Promise<void> {
    const { edition, prover } = this;
    try {
      await prover.ask("read", edition);
      const proof = await prover.ask("prove", null);
      this.proof.show(proof, edition.goals);
      this.findings = proof.findings;
      this.editor.underline(proof.findings);
      this.showTranscripts(await prover.ask("test", null));
    } catch (error) {
      const forget = edition.goals.map(() =>
        button("Forget the goal", "", () => this.chooseGoal("")),
      );
      if (!(error instanceof Stopped)) this.proof.fail(messageOf(error), forget);
      return;
    }
    try {
      this.map.show(await prover.ask("draw", null));
    } catch (error) {
      if (!(error instanceof Stopped)) this.map.view.explain(messageOf(error));
    }
  }

  private async watchWin(): Promise<void> {
    const { version } = this.editor;
    try {
      const commands = await this.askOnce((core) => core.ask("solve", null));
      if (version !== this.editor.version) return;
      showPane("game");
      this.game.watchWin(commands);
    } catch (error) {
      notify(messageOf(error));
    }
  }
}
