// Keeps the proof, the game and the map up with the text.

import { Core, Stopped } from "../core";
import { button, find, messageOf, notify, retract } from "../dom";
import type { Edition, Finding, Place } from "../protocol";
import { Editor } from "./editor";
import { Language } from "./language";
import { MapPane } from "./map-pane";
import { ProofPane } from "./proof-pane";
import { GamePane } from "./game-pane";

/** Milliseconds after a keystroke: until it is marked, until it is proved, and until a proof is late. */
const MARKING = 60;
const PROVING = 350;
const LATE = 1000;

/** A narrow window shows one pane at a time. */
function showPane(name: string): void {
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
  private readonly game: GamePane;
  private readonly map: MapPane;
  private readonly drops = find<HTMLInputElement>("#drops");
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
    this.game = new GamePane(module, (scene) => this.map.standIn(scene.roomId));
    this.proof = new ProofPane({
      reveal: (place) => this.reveal(place),
      fix: (fix) => (showPane("writing"), this.editor.fix(fix)),
      enact: (finding) => (showPane("game"), this.game.enact(finding)),
      watchWin: () => this.watchWin(),
      chooseGoal: (room) => this.chooseGoal(room),
    });
    this.drops.onchange = () => this.refresh(0);
    for (const tab of find("#panes").querySelectorAll("button")) {
      tab.onclick = () => showPane(tab.dataset.pane ?? "");
    }
  }

  get edition(): Edition {
    return { ...this.opened, files: this.editor.texts };
  }

  open(edition: Edition, isSameWorld: boolean): void {
    this.opened = edition;
    this.editor.open(edition.files, isSameWorld);
    if (!isSameWorld) {
      this.game.forget();
      this.map.view.explain("");
      this.proof.wait([]);
      retract("#publish");
    }
    this.refresh(0);
  }

  /** In a worker of its own, which no edit stops. */
  async askOnce<Answer>(ask: (core: Core<"studio">) => Promise<Answer>): Promise<Answer> {
    const core = new Core(this.module, "studio");
    try {
      await core.ask("read", this.edition);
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
      const proof = await prover.ask("prove", { drops: this.drops.checked });
      this.proof.show(proof, edition.goals);
      this.findings = proof.findings;
      this.editor.underline(proof.findings);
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
