// Keeps the proof, the game and the map up with the text.

import { Core, Stopped } from "../core";
import { button, find, messageOf, notify, retract } from "../dom";
import type { Edition, Finding, Place, Retest } from "../protocol";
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

/** A narrow window shows one pane at a time. */
export function showPane(name: string): void {
  find("main").dataset.pane = name;
  for (const tab of find("#panes").querySelectorAll("button")) {
    tab.setAttribute("aria-pressed", String(tab.dataset.pane === name));
  }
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
      keep: (transcript) => this.keep(transcript),
    });
    this.proof = new ProofPane({
      reveal: (place) => this.reveal(place),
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

  /** It is played once more first, since a game that was resumed has lost its hints. */
  private async keep(text: string): Promise<string> {
    const names = this.opened.transcripts.map((it) => it.name);
    const free = [...Array(names.length + 1).keys()].map((at) => `played-${at + 1}.transcript`);
    const name = free.find((it) => !names.includes(it)) ?? "";
    const edition = { ...this.edition, transcripts: [{ name, role: null, text }] };
    const [result] = await this.askOnce((core) => core.ask("test", null), edition);
    this.replaceTranscript(name, result?.now ?? text);
    return name;
  }

  private replaceTranscript(name: string, text?: string): void {
    const transcripts = this.opened.transcripts.filter((it) => it.name !== name);
    if (text) transcripts.push({ name, role: null, text });
    transcripts.sort((a, b) => a.name.localeCompare(b.name));
    this.opened = { ...this.opened, transcripts };
    this.edited();
  }

  private showTranscripts(results: Retest[]): void {
    showTranscripts(results, {
      replace: (name, text) => this.replaceTranscript(name, text),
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
