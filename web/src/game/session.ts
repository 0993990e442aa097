// One game in a worker, and the journal from which it can be played again.

import { Core } from "../core";
import type { Edition, Outcome, Preview, Scene, Step, Turn } from "../protocol";
import type { Bookmark } from "../schemas";

export const typed = (line: string): Step => ({ type: { line, saves: {} } });

const stepsOf = (turns: Turn[]): Step[] => turns.flatMap((turn) => turn.step ?? []);

export class Session {
  turns: Turn[] = [];
  scene: Scene | undefined;
  private edition: Edition | undefined;
  private readonly core: Core<"player">;

  constructor(
    module: WebAssembly.Module,
    private readonly debug: boolean,
  ) {
    this.core = new Core(module, "player");
  }

  get bookmark(): Bookmark | undefined {
    if (!this.scene) return undefined;
    const { save, roomId } = this.scene;
    return { seed: this.edition?.seed ?? "0", turns: [...this.turns], save, roomId };
  }

  async start(edition: Edition, journal: Step[] = []): Promise<Scene> {
    const { turns, scene } = await this.core.ask("start", { edition, journal, debug: this.debug });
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
    fits: (scene: Scene) => boolean,
  ): Promise<boolean> {
    const seeded = { ...edition, seed: mark.seed };
    const old = mark.turns.filter((turn) => turn.step);
    if (fits(await this.start(seeded, stepsOf(old)))) {
      // Hints are not searched for again.
      this.turns.slice(1).forEach((turn, index) => {
        if (turn.passages.length === 0) turn.passages = old[index]?.passages ?? [];
      });
      return true;
    }
    await this.start(seeded, [{ load: { name: "where you were", text: mark.save } }]);
    return Boolean(this.turns.at(-1)?.step);
  }

  async take(step: Step): Promise<Outcome> {
    await this.revive();
    const { outcome, scene } = await this.core.ask("step", step);
    this.turns.push(outcome.turn);
    this.scene = scene;
    return outcome;
  }

  async preview(save: string): Promise<Preview | null> {
    await this.revive();
    return this.core.ask("preview", save);
  }

  async script(): Promise<string | null> {
    await this.revive();
    return this.core.ask("script", null);
  }

  async map(): Promise<string | null> {
    await this.revive();
    return this.core.ask("map", null);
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
