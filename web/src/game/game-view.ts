// A game on a page: the field, the buttons and the transcript around one session.

import { Stopped } from "../core";
import { button, download, fileName, find, messageOf, worded } from "../dom";
import type { Origin, Saves, Scene, Step } from "../protocol";
import { Chips } from "./chips";
import { Field } from "./field";
import { Log } from "./log";
import { Session } from "./session";

/** Milliseconds before a command is said to be slow. */
const PATIENCE = 300;

export interface Host {
  saves(): Saves;
  keep(name: string, save: string): void;
  /** The player is about to do something. */
  playing?(): Promise<void>;
  /** The player did something. */
  played(step: Step): void;
  shown(scene: Scene): void;
  /** Only for an author, who has clicked on a passage. */
  trace?(origin: Origin, passage: HTMLElement): void;
}

export class GameView {
  readonly session: Session;
  readonly log: Log;
  readonly field: Field;
  private readonly chips: Chips;
  private isWarned = false;
  private queue: Promise<void> = Promise.resolve();

  constructor(
    module: WebAssembly.Module,
    private readonly host: Host,
  ) {
    this.session = new Session(module, Boolean(host.trace));
    this.log = new Log(host.trace);
    this.field = new Field(
      (line) => this.inTurn(() => this.type(line)),
      () => this.chips.show(),
    );
    this.chips = new Chips(this.field);
  }

  /** Runs `job` after all that was asked for before it, so that typing ahead loses nothing. */
  inTurn(job: () => Promise<unknown>): Promise<void> {
    const patiently = async (): Promise<void> => {
      const stop = button("Stop", "quiet", () => this.session.interrupt());
      const timer = setTimeout(() => find("#busy").replaceChildren("Thinking… ", stop), PATIENCE);
      try {
        await job();
      } catch (error) {
        this.log.aside(error instanceof Stopped ? "" : "fault", ...worded(messageOf(error)));
      } finally {
        clearTimeout(timer);
        find("#busy").replaceChildren();
      }
    };
    return (this.queue = this.queue.then(patiently));
  }

  type(line: string): Promise<void> {
    return this.take({ type: { line, saves: this.host.saves() } });
  }

  async take(step: Step): Promise<void> {
    await this.host.playing?.();
    this.log.listen();
    const { turn, written, hasLeft, script, doubt } = await this.session.take(step);
    // The backup of a save has the longer name, and goes first in case storage runs out.
    for (const [name, save] of Object.entries(written).sort().reverse()) this.host.keep(name, save);
    this.host.played(step);
    this.show();
    this.log.append(turn);
    this.log.ask(this.session.scene?.question);
    this.showMercy(doubt);
    if (hasLeft) this.log.aside("", "You can close this page, or play on.");
    if (!script) return;
    const again = async (): Promise<void> => this.handOver(await this.session.script());
    this.handOver(script);
    this.log.aside(
      "",
      "It was downloaded, as far as here. ",
      button("Download it again", "quiet", () => this.inTurn(again)),
    );
  }

  /** Says the `warning` if the game is proved lost before the player has moved on. Once is enough. */
  private showMercy(warning: string | null): void {
    if (!warning) return;
    const save = this.session.scene?.save;
    const warn = (isLost: boolean): void => {
      if (save !== this.session.scene?.save) return;
      if (isLost && !this.isWarned) this.log.aside("", warning);
      this.isWarned = isLost;
    };
    // A search that is abandoned has nothing to say.
    this.session.isLost().then(warn, () => undefined);
  }

  handOver(script: string | null, say?: (sentence: string) => void): void {
    const { scene } = this.session;
    if (script && scene) download(`${fileName(scene.title)}.transcript`, script, say);
  }

  /** As if it were typed, so that UNDO takes it back. QUIT gets out of any question first. */
  restart(): void {
    this.inTurn(async () => {
      if (this.session.scene?.question) await this.type("quit");
      await this.type("restart afresh");
      const undo = button("Undo the restart", "quiet", () => this.field.submit("undo"));
      undo.addEventListener("click", () => undo.remove());
      this.log.aside("", "UNDO brings the last game back. ", undo);
    });
  }

  /** Shows nothing of the last game. */
  clear(): void {
    this.session.scene = undefined;
    this.log.replace([]);
    for (const part of ["#room", "#score", "#chips"]) find(part).replaceChildren();
  }

  /** Sets the whole game anew, after it was started or resumed. */
  retell(): void {
    const { turns } = this.session;
    this.field.recall(turns.flatMap(({ step }) => (step && "type" in step ? step.type.line : [])));
    this.show();
    this.log.pictures = this.session.pictures;
    this.log.replace(turns);
    this.log.ask(this.session.scene?.question);
  }

  show(): void {
    const { scene } = this.session;
    if (!scene) return;
    find("#room").textContent = scene.room ?? scene.title;
    find("#score").textContent = scene.score ? `Score ${scene.score.join(" of ")}` : "";
    this.field.show(scene);
    this.chips.show(scene);
    this.host.shown(scene);
  }
}
