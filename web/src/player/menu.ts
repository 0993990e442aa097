// Saved games in the menu: making, restoring, deleting, downloading and loading them.

import { agrees, button, download, element, fileName, find, onChosen } from "../dom";
import type { GameView } from "../game/game-view";
import type { SaveStore } from "./save-store";

const LARGEST_SAVE = 16 << 20;

export function downloadSave({ session }: GameView, say?: (sentence: string) => void): void {
  const { scene } = session;
  if (scene) download(`save-${fileName(scene.title)}.json`, scene.save, say);
}

export function offerMenu(game: GameView, store: SaveStore): void {
  const menu = find<HTMLDialogElement>("#menu");
  const say = (sentence: string): void => find("#menu-note").replaceChildren(sentence);
  const load = (name: string, read: () => Promise<string>): void => {
    menu.close();
    game.inTurn(async () => game.take({ load: { name, text: await read() } }));
  };
  const particulars = async (name: string, save: string): Promise<string> => {
    const [preview, time] = [await game.session.preview(save), store.timeOf(name)];
    const when =
      time && new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const score = preview?.score && `score ${preview.score.join(" of ")}`;
    return [preview ? preview.room : "cannot be restored", score, when].filter(Boolean).join(" · ");
  };
  const row = ([name, save]: [string, string]): HTMLElement => {
    const discard = async (): Promise<void> => {
      if (await agrees(`Delete the saved game "${name}"?`, "Delete it")) store.discard(name);
      list();
    };
    const actions = [
      button("Restore", "quiet", () => load(name, async () => save)),
      button("Download", "quiet", () => download(`save-${fileName(name)}.json`, save, say)),
      button("Delete", "quiet", discard),
    ];
    for (const it of actions) it.setAttribute("aria-label", `${it.textContent} ${name}`);
    const details = element("small", "");
    game.inTurn(async () => details.append(await particulars(name, save)));
    return element("li", "", element("span", "", name, details), ...actions);
  };
  const list = (): void =>
    find("#saves").replaceChildren(...Object.entries(store.saves()).map(row));

  find("#open-menu").onclick = () => {
    list();
    say("");
    menu.showModal();
  };
  find("#close-menu").onclick = () => menu.close();
  find("#save").onclick = () => {
    const [{ scene }, name] = [game.session, store.freeName("game")];
    if (scene) store.keep(name, scene.save);
    say(`Saved as "${name}".`);
    list();
  };
  find("#download").onclick = () => downloadSave(game, say);
  find("#script").onclick = () =>
    game.inTurn(async () => game.handOver(await game.session.script(), say));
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
