// On the first visit, points out the editor, the proof and the game.

import { find } from "../dom";
import { PrefixedStorage } from "../storage";

const STOPS: [pane: string, words: string][] = [
  [
    "writing",
    "This is the editor, where your world is written. Point at any word to see what it means.",
  ],
  [
    "proof",
    "This is the proof. As you type, it says whether the game can be won, and where a player could get stuck.",
  ],
  [
    "game",
    "This is your game. It follows each edit, and a click on a reply goes to the line that gave it. The Manual has a tutorial and recipes.",
  ],
];

export function offerTour(showPane: (name: string) => void): void {
  const storage = new PrefixedStorage("advc/studio/");
  if (storage.get("toured")) return;
  storage.set("toured", "yes");
  const stopAt = (at: number): void => {
    const [pane, words] = STOPS[at] ?? [];
    for (const [other] of STOPS) find(`#${other}`).toggleAttribute("data-toured", other === pane);
    if (pane !== "proof") showPane(pane ?? "writing");
    find("#tour").hidden = !pane;
    find("#tour span").textContent = `${at + 1} of ${STOPS.length}. ${words}`;
    find("#tour-next").textContent = at + 1 < STOPS.length ? "Next" : "Done";
    find("#tour-next").onclick = () => stopAt(at + 1);
  };
  find("#tour-skip").onclick = () => stopAt(STOPS.length);
  stopAt(0);
}
