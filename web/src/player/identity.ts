// Under which keys a game is stored. A host such as itch.io serves many games from one origin, and
// gives each upload a new path.

import type { Scene } from "../protocol";
import { attempt, PrefixedStorage } from "../storage";

const GAMES = "advc/game/";

const address = (): string => location.pathname.replace(/\/index\.html?$/, "/");
const prefixFor = (identity: unknown[]): string => `${GAMES}${JSON.stringify(identity)}/`;

export function prefixOf({ ifid, title }: Scene): string {
  return prefixFor(ifid ? [ifid] : [address(), title]);
}

/** FNV-1a. */
function hash(text: string): number {
  const mix = (sum: number, byte: number): number => Math.imul(sum ^ byte, 16777619) >>> 0;
  return new TextEncoder().encode(text).reduce(mix, 2166136261);
}

/**
 * Where else this game may have been stored, the likeliest first: before it had an IFID, or by a
 * release that knew a game by its address, its title and a hash of its first room.
 */
export function earlierPrefixes(scene: Scene): string[] {
  const likeness = (prefix: string): number => {
    const identity: unknown = attempt(() => JSON.parse(prefix.slice(GAMES.length, -1)));
    const [path, title, opening] = Array.isArray(identity) ? identity : [];
    if (title !== scene.title || prefix === prefixOf(scene)) return 0;
    const [isHere, opensAlike] = [path === address(), opening === hash(scene.opening)];
    if (isHere) return opening === undefined ? 4 : opensAlike ? 3 : 2;
    return Number(opensAlike && scene.ifid !== null);
  };
  const stored = new PrefixedStorage(GAMES).keys();
  const prefixes = stored.map((key) => GAMES + (/^\[.*?["\d]\]\//su.exec(key)?.[0] ?? ""));
  const alike = [...new Set(prefixes)].filter((prefix) => likeness(prefix) > 0);
  return alike.sort((a, b) => likeness(b) - likeness(a));
}
