// The game beside the editor: it follows each edit, and acts out what the prover found.

import { button, element, find, messageOf, worded } from "../dom";
import { GameView } from "../game/game-view";
import { typed } from "../game/session";
import type { Bookmark } from "../schemas";
import type { Edition, Finding, Origin, Place, Row, Scene } from "../protocol";
import { StatePane } from "./state-pane";

/** The last commands of a route are typed one by one, this many milliseconds apart. */
const COMMANDS_ACTED = 8;
const BEAT = 220;

export interface GameHost {
  shown(scene: Scene): void;
  row(row: Row): [Place, string];
  reveal(place: Place): void;
  /** Shows a place, and leaves the keyboard where it is. */
  point(place: Place): void;
  /** What keeps a transcript in the world that is open now, and resolves to its name. */
  keeper(): (transcript: string) => Promise<string>;
}

export class GamePane {
  private readonly game: GameView;
  private edition: Edition | undefined;
  /** Only play moves it, so a world that is broken for a keystroke does not lose it. */
  bookmark: Bookmark | undefined;
  /** Counts requests, so that a route stops when something else is asked for. */
  private act = 0;

  constructor(
    module: WebAssembly.Module,
    private readonly host: GameHost,
  ) {
    const state = new StatePane((line) => this.game.inTurn(() => this.game.type(line)));
    const saves = new Map<string, string>();
    this.game = new GameView(module, {
      saves: () => Object.fromEntries(saves),
      keep: (name, save) => saves.set(name, save),
      played: () => (this.bookmark = this.game.session.bookmark),
      shown: (scene) => (state.show(scene), host.shown(scene)),
      trace: (origin, passage) => this.trace(origin, passage),
    });
    find("#keep").onclick = () => this.game.inTurn(this.keep.bind(this, host.keeper()));
    find("#restart").onclick = () => this.perform([], () => this.game.field.focus());
  }

  forget(): void {
    [this.bookmark, this.edition] = [undefined, undefined];
    this.act += 1;
    this.game.inTurn(async () => {
      this.game.clear();
      find("#inspection").replaceChildren();
    });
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
      if (code !== "trap" && code !== "left-behind")
        log.aside("fault", ...worded(`Here ${message}.`));
      else log.aside("fault", "You are in the trap. However you play on, you cannot win.", undo);
      if (matchMedia("(pointer: fine)").matches) field.focus();
    });
  }

  watchWin(commands: string[]): void {
    const length = commands.length === 1 ? "one command" : `${commands.length} commands`;
    this.perform(commands, () => this.game.log.aside("good", `That wins, in ${length}.`));
  }

  private async keep(keeper: (transcript: string) => Promise<string>): Promise<void> {
    const { log, session } = this.game;
    const script = await session.script();
    if (!script) {
      return log.aside("fault", "This game was not reached by play alone. Restart, and play it.");
    }
    const name = await keeper(script);
    log.aside("good", `Kept as ${name}. It is played again after each edit, below the proof.`);
  }

  /** Goes to the line that gave a passage, and lists those that were tried before it. */
  private trace({ row, heldBack }: Origin, passage: HTMLElement): void {
    const link = (row: Row, why: string): HTMLElement => {
      const [place, text] = this.host.row(row);
      const made = button(`Line ${row.line + 1} ${why}: `, "quiet", () => this.host.reveal(place));
      made.append(element("code", "", text.replace(/\s*".*/, "")));
      return made;
    };
    const tried = heldBack.map(([row, need]) => link(row, `needs ${need}`));
    const answer = row ? link(row, "answered") : "No line answered, so the game itself did.";
    document.querySelector("#log .why")?.remove();
    passage.after(element("div", "why", ...tried, answer));
    const first = row ?? heldBack[0]?.[0];
    if (first) this.host.point(this.host.row(first)[0]);
    if (matchMedia("(pointer: fine)").matches) this.game.field.focus();
  }

  perform(commands: string[], finish: () => void = () => undefined): void {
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
