// What the browser keeps of one published game.

import * as v from "valibot";
import { notify } from "../dom";
import { TURNS_SHOWN } from "../game/log";
import { loading, SAVE_EVERY } from "../game/session";
import type { Saves, Scene, Step } from "../protocol";
import { bookmark, type Bookmark, type KeptTurn } from "../schemas";
import { PrefixedStorage } from "../storage";
import { earlierPrefixes, prefixOf } from "./identity";

const BOOKMARK = "bookmark";
const SAVE = "save/";
const TIME = "time/";
const ADOPTED = "adopted/";
/** A longer game is resumed from a save on the way, so that it is ready as soon as a short one. */
const MOST_TURNS = 3000;
const MOVES_NAMED = 50;

/** What lies after the save is enough for any UNDO that a player means. */
function shortened(turns: KeptTurn[]): KeptTurn[] {
  if (turns.length <= MOST_TURNS) return turns;
  const at = turns.slice(0, -SAVE_EVERY).findLastIndex((turn) => turn.save);
  const save = turns[at]?.save;
  if (!save) return turns;
  return [{ prompt: null, step: loading(save), passages: [] }, ...turns.slice(at + 1)];
}

export class SaveStore {
  private readonly storage: PrefixedStorage;
  /** The bookmark as this tab last read or wrote it. */
  private known: string | undefined;
  /** The latest that this tab knows of, with the step of each that it made itself. */
  private moves: { id: string; step?: Step }[] = [];

  constructor(scene: Scene) {
    this.storage = new PrefixedStorage(prefixOf(scene), () =>
      notify(
        "This browser's storage is full or forbidden, so the game and its saves last only " +
          "until you close the page. The menu can download a save.",
      ),
    );
    earlierPrefixes(scene).forEach((prefix) => this.adopt(prefix));
  }

  /** Whether another tab has played on since. */
  get isBehind(): boolean {
    return this.storage.get(BOOKMARK) !== this.known;
  }

  /** Whether the bookmark has gone, with no other in its place. */
  get isCleared(): boolean {
    return this.isBehind && this.storage.get(BOOKMARK) === undefined;
  }

  /** The bookmark, and what this tab did at the very moment when another wrote that. */
  readBookmark(): [Bookmark | undefined, Step[]] {
    this.known = this.storage.get(BOOKMARK);
    const place = this.storage.read(BOOKMARK, bookmark);
    const [ours, theirs] = [this.moves, place?.moves ?? []];
    this.moves = theirs.map((id) => ours.find((it) => it.id === id) ?? { id });
    const shared = ours.findLastIndex((it) => theirs.includes(it.id));
    const isLongPast = shared < 0 && (theirs.length === MOVES_NAMED || !place?.moves);
    return [place, isLongPast ? [] : ours.slice(shared + 1).flatMap((it) => it.step ?? [])];
  }

  /** `step` is what has led there, if the player has just made it. */
  mark(place: Bookmark, step?: Step): void {
    if (step) {
      const id = String(crypto.getRandomValues(new Uint32Array(1)));
      this.moves = [...this.moves, { id, step }].slice(-MOVES_NAMED);
    }
    const kept = shortened(place.turns);
    // Replaying brings back what lies far up the page.
    const brief = (turn: KeptTurn, index: number): KeptTurn =>
      index < kept.length - TURNS_SHOWN ? { ...turn, passages: [] } : turn;
    const moves = this.moves.map((it) => it.id);
    this.known = JSON.stringify({ ...place, turns: kept.map(brief), moves });
    this.storage.set(BOOKMARK, this.known);
  }

  watch(moved: () => void): void {
    this.storage.watch((key = BOOKMARK) => key === BOOKMARK && moved());
  }

  saves(): Saves {
    return savesIn(this.storage);
  }

  /** Undefined for a save of an earlier release. */
  timeOf(name: string): number | undefined {
    return this.storage.read(TIME + name, v.number());
  }

  keep(name: string, save: string): void {
    // A backup is as old as the save that it was.
    const former = name.replace(/ (previous|damaged)$/, "");
    const time =
      former !== name && this.saves()[former] === save ? this.timeOf(former) : Date.now();
    this.storage.set(SAVE + name, save);
    this.storage.set(TIME + name, JSON.stringify(time ?? null));
  }

  /** `name`, or else with the first number that no save has. */
  freeName(name: string): string {
    const taken = this.saves();
    let free = name;
    for (let number = 2; Object.hasOwn(taken, free); number++) free = `${name} ${number}`;
    return free;
  }

  discard(name: string): void {
    this.storage.remove(SAVE + name);
    this.storage.remove(TIME + name);
  }

  /** Copies what the game stored under an earlier identity, once, and replaces nothing. */
  private adopt(prefix: string): void {
    if (this.storage.get(ADOPTED + prefix)) return;
    const earlier = new PrefixedStorage(prefix);
    const [saves, place] = [savesIn(earlier), earlier.read(BOOKMARK, bookmark)];
    if (place && this.storage.get(BOOKMARK)) saves["earlier place"] = place.save;
    else if (place) this.mark(place);
    for (const [name, save] of Object.entries(saves)) {
      if (this.saves()[name] === save) continue;
      const [free, time] = [this.freeName(name), earlier.get(TIME + name)];
      this.storage.set(SAVE + free, save);
      if (time) this.storage.set(TIME + free, time);
    }
    if (!this.storage.isPrecarious) this.storage.set(ADOPTED + prefix, "yes");
  }
}

function savesIn(storage: PrefixedStorage): Saves {
  const keys = storage.keys().filter((key) => key.startsWith(SAVE));
  return Object.fromEntries(keys.map((key) => [key.slice(SAVE.length), storage.get(key) ?? ""]));
}
