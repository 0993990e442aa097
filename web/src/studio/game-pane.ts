// The game beside the editor: it follows each edit, and acts out what the prover found.

import { button, element, find, messageOf, worded } from "../dom";
import { GameView } from "../game/game-view";
import { typed } from "../game/session";
import type { Bookmark } from "../schemas";
import type { Edition, Finding, Scene } from "../protocol";

/** The last commands of a route are typed one by one, this many milliseconds apart. */
const COMMANDS_ACTED = 8;
const BEAT = 220;

export class GamePane {
  private readonly game: GameView;
  private edition: Edition | undefined;
  /** Only play moves it, so a world that is broken for a keystroke does not lose it. */
  private bookmark: Bookmark | undefined;
  /** Counts requests, so that a route stops when something else is asked for. */
  private act = 0;

  constructor(module: WebAssembly.Module, shown: (scene: Scene) => void) {
    const saves = new Map<string, string>();
    this.game = new GameView(module, {
      saves: () => Object.fromEntries(saves),
      keep: (name, save) => saves.set(name, save),
      played: () => (this.bookmark = this.game.session.bookmark),
      shown,
    });
    find("#restart").onclick = () => this.perform([], () => this.game.field.focus());
  }

  forget(): void {
    [this.bookmark, this.edition] = [undefined, undefined];
    this.act += 1;
    this.game.inTurn(async () => this.game.clear());
  }

  follow(edition: Edition): void {
    // The prover's commands are for this seed.
    const latest = (this.edition = { ...edition, seed: "0" });
    this.game.inTurn(async () => {
      if (latest !== this.edition) return;
      const [{ session }, mark, stale] = [this.game, this.bookmark, find("#stale")];
      try {
        const isThere = (scene: Scene): boolean => scene.roomId === mark?.roomId;
        if (!mark || !(await session.resume(latest, mark, isThere))) await session.start(latest);
        this.game.retell();
        stale.hidden = true;
      } catch (error) {
        stale.replaceChildren(
          element("span", "", ...worded(`Not playable yet: ${messageOf(error)}.`)),
        );
        stale.hidden = false;
      }
    });
  }

  enact({ commands, code, message }: Finding): void {
    const { log, field } = this.game;
    this.perform(commands ?? [], () => {
      const undo = button("Take that move back", "quiet", () => field.submit("undo"));
      if (code !== "trap") log.aside("fault", ...worded(`Here ${message}.`));
      else log.aside("fault", "You are in the trap. However you play on, you cannot win.", undo);
      if (matchMedia("(pointer: fine)").matches) field.focus();
    });
  }

  watchWin(commands: string[]): void {
    const length = commands.length === 1 ? "one command" : `${commands.length} commands`;
    this.perform(commands, () => this.game.log.aside("good", `That wins, in ${length}.`));
  }

  private perform(commands: string[], finish: () => void): void {
    const act = (this.act += 1);
    const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const skipped = isStill ? commands.length : Math.max(0, commands.length - COMMANDS_ACTED);
    this.game.inTurn(async () => {
      if (act !== this.act || !this.edition) return;
      await this.game.session.start(this.edition, commands.slice(0, skipped).map(typed));
      this.bookmark = this.game.session.bookmark;
      this.game.retell();
    });
    for (const command of commands.slice(skipped)) {
      this.game.inTurn(async () => {
        if (act !== this.act) return;
        await new Promise((resolve) => setTimeout(resolve, BEAT));
        await this.game.type(command);
      });
    }
    this.game.inTurn(async () => act === this.act && finish());
  }
}
