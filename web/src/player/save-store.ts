// What the browser keeps of one published game.

import { notify } from "../dom";
import { TURNS_SHOWN } from "../game/log";
import type { Bookmark } from "../game/session";
import type { Saves, Scene, Turn } from "../protocol";
import { PrefixedStorage } from "../storage";

const SAVE = "save/";
/** A longer game is resumed from its save, so that it is ready as soon as a short one. */
const MOST_TURNS = 3000;

/** FNV-1a. */
function hash(text: string): number {
  const mix = (sum: number, byte: number): number => Math.imul(sum ^ byte, 16777619) >>> 0;
  return new TextEncoder().encode(text).reduce(mix, 2166136261);
}

export class SaveStore {
  private readonly storage: PrefixedStorage;

  /** A game is known by its address and its opening, since a host may serve two at one address. */
  constructor({ title, opening }: Scene) {
    const identity = [location.pathname.replace(/\/index\.html?$/, "/"), title, hash(opening)];
    this.storage = new PrefixedStorage(`advc/game/${JSON.stringify(identity)}/`, () =>
      notify(
        "This browser's storage is full or forbidden, so the game and its saves last only " +
          "until you close the page. The menu can download a save.",
      ),
    );
  }

  get bookmark(): Bookmark | undefined {
    return this.storage.read("bookmark");
  }

  mark(bookmark: Bookmark): void {
    const kept = bookmark.turns.length > MOST_TURNS ? [] : bookmark.turns;
    // Only a hint cannot be had again by replaying, and none matters far up the page.
    const brief = (turn: Turn, index: number): Turn =>
      index < kept.length - TURNS_SHOWN ? { ...turn, passages: [] } : turn;
    this.storage.set("bookmark", JSON.stringify({ ...bookmark, turns: kept.map(brief) }));
  }

  saves(): Saves {
    const keys = this.storage.keys().filter((key) => key.startsWith(SAVE));
    return Object.fromEntries(
      keys.map((key) => [key.slice(SAVE.length), this.storage.get(key) ?? ""]),
    );
  }

  keep(name: string, save: string): void {
    this.storage.set(SAVE + name, save);
  }

  discard(name: string): void {
    this.storage.remove(SAVE + name);
  }
}
