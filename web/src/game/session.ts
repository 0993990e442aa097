// One game in a worker, and the journal from which it can be played again.

import { Core } from "../core";
import type { Edition, Picture, Outcome, Preview, Scene, Step, Turn } from "../protocol";
import type { Bookmark, KeptTurn } from "../schemas";

export const typed = (line: string): Step => ({ type: { line, saves: {} } });

/** So many turns lie between two that keep their save. */
export const SAVE_EVERY = 500;

export const loading = (save: string): Step => ({ load: { name: "where you were", text: save } });

const stepsOf = (turns: Turn[]): Step[] => turns.flatMap((turn) => turn.step ?? []);

export class Session {
  turns: KeptTurn[] = [];
  scene: Scene | undefined;
  private edition: Edition | undefined;
  private readonly core: Core<"player">;
  /** Searches for mercy's proof, so that no move waits for it. */
  private readonly prover: Core<"player">;

  constructor(
    module: WebAssembly.Module,
    private readonly debug: boolean,
  ) {
    this.core = new Core(module, "player");
    this.prover = new Core(module, "player");
  }

  get bookmark(): Bookmark | undefined {
    if (!this.scene) return undefined;
    const { save, roomId } = this.scene;
    return { seed: this.edition?.seed ?? "0", turns: [...this.turns], save, roomId };
  }

  get pictures(): Picture[] {
    return this.edition?.pictures ?? [];
  }

  async start(edition: Edition, journal: Step[] = []): Promise<Scene> {
    const { turns, scene } = await this.core.ask("start", { edition, journal, debug: this.debug });
    this.prover.stop();
    [this.edition, this.turns, this.scene] = [edition, turns, scene];
    return scene;
  }

  /**
   * Types the bookmark's commands again, which keeps UNDO working. If they no longer lead where
   * they should, loads its save instead. Returns whether either worked.
   */
  async resume(
    edition: Edition,
    mark: Bookmark,
    fits: (scene: Scene) => boolean | Promise<boolean>,
  ): Promise<boolean> {
    const seeded = { ...edition, seed: mark.seed };
    const old = mark.turns.filter((turn) => turn.step);
    if (await fits(await this.start(seeded, stepsOf(old)))) {
      this.turns.slice(1).forEach((turn, index) => {
        turn.save = old[index]?.save;
        // Hints are not searched for again, and an earlier release kept them only here.
        if (turn.passages.length === 0) turn.passages = old[index]?.passages ?? [];
      });
      return true;
    }
    await this.start(seeded, [loading(mark.save)]);
    return Boolean(this.turns.at(-1)?.step);
  }

  async take(step: Step): Promise<Outcome> {
    await this.revive();
    const { outcome, scene } = await this.core.ask("step", step);
    const isDue = !scene.question && this.turns.slice(-SAVE_EVERY).every((it) => !it.save);
    this.turns.push(isDue ? { ...outcome.turn, save: scene.save } : outcome.turn);
    this.scene = scene;
    return outcome;
  }

  async preview(save: string): Promise<Preview | null> {
    await this.revive();
    return this.core.ask("preview", save);
  }

  isAt(save: string): Promise<boolean> {
    return this.core.ask("compare", save);
  }

  async script(): Promise<string | null> {
    await this.revive();
    return this.core.ask("script", null);
  }

  async map(): Promise<string | null> {
    await this.revive();
    return this.core.ask("map", null);
  }

  async wayTo(room: number): Promise<string | null> {
    await this.revive();
    return this.core.ask("way", room);
  }

  /** Whether the game as it stands now is proved lost. A later question abandons this one. */
  async isLost(): Promise<boolean> {
    const { edition, prover, scene } = this;
    if (!edition || !scene) return false;
    if (prover.isBusy) prover.stop();
    if (!prover.isRunning) await prover.ask("start", { edition, journal: [], debug: false });
    return prover.ask("lost", scene.save);
  }

  /** Abandons the command that is being thought about. */
  interrupt(): void {
    this.core.stop();
  }

  private async revive(): Promise<void> {
    if (this.core.isRunning || !this.edition) return;
    const { edition, debug } = this;
    await this.core.ask("start", { edition, journal: stepsOf(this.turns), debug });
  }
}
