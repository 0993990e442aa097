// Saved games in the menu: restoring, deleting, downloading and loading them.

import { button, download, element, fileName, find, onChosen } from "../dom";
import type { GameView } from "../game/game-view";
import type { SaveStore } from "./save-store";

const LARGEST_SAVE = 16 << 20;

export function offerMenu(game: GameView, store: SaveStore): void {
  const menu = find<HTMLDialogElement>("#menu");
  const load = (name: string, read: () => Promise<string>): void => {
    menu.close();
    game.inTurn(async () => game.take({ load: { name, text: await read() } }));
  };
  const row = ([name, save]: [string, string]): HTMLElement => {
    const discard = (): void => {
      if (confirm(`Delete the saved game "${name}"?`)) store.discard(name);
      list();
    };
    const actions = [
      button("Restore", "quiet", () => load(name, async () => save)),
      button("Download", "quiet", () => download(`save-${fileName(name)}.json`, save)),
      button("Delete", "quiet", discard),
    ];
    for (const it of actions) it.setAttribute("aria-label", `${it.textContent} ${name}`);
    return element("li", "", element("span", "", name), ...actions);
  };
  const list = (): void =>
    find("#saves").replaceChildren(...Object.entries(store.saves()).map(row));

  find("#open-menu").onclick = () => {
    list();
    menu.showModal();
  };
  find("#close-menu").onclick = () => menu.close();
  find("#download").onclick = () => {
    const { scene } = game.session;
    if (scene) download(`save-${fileName(scene.title)}.json`, scene.save);
  };
  find("#load").onclick = () => find("#upload").click();
  onChosen(find("#upload"), ([file]) => {
    if (!file) return;
    load(file.name, async () => {
      if (file.size > LARGEST_SAVE)
        throw new Error(`${file.name} is too large to be a saved game.`);
      return file.text();
    });
  });
}
