// A published game.

import { stayAboveKeyboard } from "../appearance";
import { compile } from "../core";
import { agrees, button, find, messageOf, notify } from "../dom";
import { MapView } from "../game/map-view";
import { GameView } from "../game/game-view";
import type { Edition, Step } from "../protocol";
import { SaveStore } from "./save-store";
import { downloadSave, offerMenu } from "./menu";
import { offerReadingChoices } from "./reading";

const BEFORE_CHANGE = "before the game changed";
/** So many turns are progress that a player would mind losing. */
const WORTH_A_SAVE = 10;

const published: Edition = JSON.parse(find("#story").textContent);

function newEdition(): Edition {
  return { ...published, seed: published.seed ?? String(Math.floor(Math.random() * 2 ** 53)) };
}

/** Returns the moves of this tab that another has written over. */
async function resume(game: GameView, store: SaveStore): Promise<Step[]> {
  const [mark, overwritten] = store.readBookmark();
  const resumed = mark && game.session.resume(published, mark, () => game.session.isAt(mark.save));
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
  return overwritten;
}

/** A tab that was asleep has heard nothing, so it does this again before each command. */
async function follow(game: GameView, store: SaveStore): Promise<void> {
  const { bookmark } = game.session;
  if (store.isCleared && bookmark) {
    store.mark(bookmark);
    game.log.aside(
      "",
      "This browser's storage was cleared, and the saves with it. This game goes on.",
    );
  } else if (store.isBehind) {
    const overwritten = await resume(game, store);
    game.log.aside("", "The game went on in another tab, and this one has followed it.");
    for (const step of overwritten) await game.take(step);
  }
}

/** Returns what to call after each move. A frame's storage may go with the page around it. */
function suggestDownload(game: () => GameView): () => void {
  let isDone = self === top;
  return () => {
    const { session, log } = game();
    if (isDone || session.turns.length <= WORTH_A_SAVE) return;
    isDone = true;
    const offer = button("Download a save", "quiet", () => downloadSave(game()));
    log.aside("", "Inside another page, your place may be lost when you leave. ", offer);
  };
}

function offerRestart(game: GameView): void {
  const control = find<HTMLButtonElement>("#restart");
  control.onclick = async () => {
    control.disabled = true;
    const question = "Start again from the beginning? UNDO will bring this game back.";
    if (await agrees(question, "Start again", "Play on")) game.restart();
    control.disabled = false;
  };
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
    const number = view.rooms.findIndex((room) => room.contains(target as Element));
    if (number < 0) return;
    view.fill(false);
    game().inTurn(async () => {
      const line = await game().session.wayTo(number);
      if (line) game().field.submit(line);
    });
  };
  toggle.onclick = () => {
    panel.hidden = !panel.hidden;
    find("main").classList.toggle("mapped", !panel.hidden);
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
  const suggest = suggestDownload(() => game);
  const played = (step: Step): void => {
    const { bookmark } = game.session;
    if (bookmark) store?.mark(bookmark, step);
    game.inTurn(async () => suggest());
  };
  const game: GameView = new GameView(await compile(), {
    saves: () => store?.saves() ?? {},
    keep: (name, save) => store?.keep(name, save),
    playing: async () => store && follow(game, store),
    played,
    shown: offerMap(() => game),
  });
  await game.inTurn(async () => {
    const kept = (store = new SaveStore(await game.session.start(newEdition())));
    await resume(game, kept);
    offerMenu(game, kept);
    kept.watch(() => game.inTurn(() => follow(game, kept)));
    offerRestart(game);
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
