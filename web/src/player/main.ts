// A published game.

import { stayAboveKeyboard } from "../appearance";
import { compile } from "../core";
import { find, messageOf, notify } from "../dom";
import { MapView } from "../game/map-view";
import { GameView } from "../game/game-view";
import type { Edition } from "../protocol";
import { attempt } from "../storage";
import { SaveStore } from "./save-store";
import { offerMenu } from "./menu";
import { offerReadingChoices } from "./reading";

const BEFORE_CHANGE = "before the game changed";

const published: Edition = JSON.parse(find("#story").textContent);

function newEdition(): Edition {
  return { ...published, seed: published.seed ?? String(Math.floor(Math.random() * 2 ** 53)) };
}

/** Whether two saves are of one moment. What they call the game may have changed. */
function isSameMoment(...saves: [string, string]): boolean {
  const moment = (save: string): string | undefined =>
    attempt(() =>
      JSON.stringify({ ...JSON.parse(save), world: undefined, ifid: undefined, title: undefined }),
    );
  return moment(saves[0]) === moment(saves[1]);
}

async function resume(game: GameView, store: SaveStore): Promise<void> {
  const mark = store.readBookmark();
  const resumed =
    mark && game.session.resume(published, mark, (it) => isSameMoment(it.save, mark.save));
  const isLost = mark && !(await resumed?.catch(() => false));
  const name =
    Object.entries(store.saves()).find(([, save]) => save === mark?.save)?.[0] ??
    store.freeName(BEFORE_CHANGE);
  if (isLost) {
    store.keep(name, mark.save);
    await game.session.start(newEdition());
  }
  game.retell();
  if (isLost) game.log.aside("", `Your place was not found. It is saved as "${name}".`);
}

/** Returns what redraws the map. */
function offerMap(game: () => GameView): () => void {
  const [view, panel, toggle] = [new MapView(), find("#map"), find("#toggle-map")];
  let isWanted = false;
  const redraw = (): void => {
    if (panel.hidden || isWanted) return;
    isWanted = true;
    game().inTurn(async () => {
      isWanted = false;
      const svg = await game().session.map();
      if (svg) view.show(svg);
      else view.explain("You have seen more than one map can hold.");
    });
  };
  find("#map-view").onclick = ({ target }) => {
    const name = (target as Element).closest(".room")?.querySelector("title")?.textContent;
    if (!name) return;
    view.fill(false);
    game().field.submit(`go to ${name}`);
  };
  toggle.onclick = () => {
    panel.hidden = !panel.hidden;
    toggle.setAttribute("aria-pressed", String(!panel.hidden));
    redraw();
  };
  return redraw;
}

async function main(): Promise<void> {
  offerReadingChoices();
  const cover = document.querySelector<HTMLElement>("#cover");
  if (cover) {
    find("#pages").prepend(cover);
    cover.hidden = false;
  }
  stayAboveKeyboard();
  let store: SaveStore | undefined;
  const played = (): void => {
    const { bookmark } = game.session;
    if (bookmark) store?.mark(bookmark);
  };
  // A tab that was asleep has heard nothing, so it looks again before each command.
  const follow = async (): Promise<void> => {
    if (!store?.isBehind) return;
    await resume(game, store);
    game.log.aside("", "The game went on in another tab, and this one has followed it.");
  };
  const game: GameView = new GameView(await compile(), {
    saves: () => store?.saves() ?? {},
    keep: (name, save) => store?.keep(name, save),
    playing: follow,
    played,
    shown: offerMap(() => game),
  });
  await game.inTurn(async () => {
    const kept = (store = new SaveStore(await game.session.start(newEdition())));
    await resume(game, kept);
    offerMenu(game, kept);
    kept.watch(() => game.inTurn(follow));
    find("#restart").onclick = () => game.restart();
  });
  // On a phone the keyboard would cover the opening.
  if (!matchMedia("(pointer: fine)").matches) return;
  game.field.focus();
  addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
    const isLetter = /^\S$/u.test(key) && !ctrlKey && !metaKey;
    if (isLetter && !document.querySelector("dialog[open]")) game.field.focus();
  });
}

main().catch((error) => notify(`This browser cannot run the game: ${messageOf(error)}`));
