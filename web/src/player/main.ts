// A published game.

import { stayAboveKeyboard } from "../appearance";
import { compile } from "../core";
import { button, find, messageOf, notify } from "../dom";
import { Atlas } from "../game/atlas";
import { Console } from "../game/console";
import type { Edition } from "../protocol";
import { Keeper } from "./keeper";
import { offerMenu } from "./menu";
import { offerReadingChoices } from "./reading";

const BEFORE_RESTART = "before restart";
const BEFORE_CHANGE = "before the game changed";

const published: Edition = JSON.parse(find("#story").textContent);

function newEdition(): Edition {
  return { ...published, seed: published.seed ?? String(Math.floor(Math.random() * 2 ** 53)) };
}

async function resume(game: Console, keeper: Keeper): Promise<void> {
  const mark = keeper.bookmark;
  const resumed = mark && game.sitting.resume(published, mark, (it) => it.save === mark.save);
  const isLost = mark && !(await resumed?.catch(() => false));
  if (isLost) {
    keeper.keep(BEFORE_CHANGE, String(mark.save));
    await game.sitting.start(newEdition());
  }
  game.retell();
  if (isLost) game.log.aside("", `Your place was not found. It is saved as "${BEFORE_CHANGE}".`);
}

async function restart(game: Console, keeper: Keeper, played: () => void): Promise<void> {
  const old = game.sitting.turns.length > 1 ? game.sitting.scene?.save : undefined;
  if (old) keeper.keep(BEFORE_RESTART, old);
  game.log.listen();
  await game.sitting.start(newEdition());
  played();
  game.show();
  game.log.clear();
  game.sitting.turns.forEach((turn) => game.log.append(turn));
  if (!old) return;
  const back = (): unknown =>
    game.inTurn(() => game.take({ load: { name: BEFORE_RESTART, text: old } }));
  game.log.aside("", "This is a new game.", button("Go back to the old one", "quiet", back));
}

/** Returns what redraws the map. */
function offerMap(game: () => Console): () => void {
  const [atlas, panel, toggle] = [new Atlas(), find("#map"), find("#toggle-map")];
  let isWanted = false;
  const redraw = (): void => {
    if (panel.hidden || isWanted) return;
    isWanted = true;
    game().inTurn(async () => {
      isWanted = false;
      const svg = await game().sitting.map();
      if (svg) atlas.show(svg);
      else atlas.explain("You have seen more than one map can hold.");
    });
  };
  const fill = (isFull: boolean): void => {
    panel.classList.toggle("full", isFull);
    filler.setAttribute("aria-pressed", String(isFull));
  };
  const filler = button("Full screen", "", () => fill(!panel.classList.contains("full")));
  find("#zoom").prepend(filler);
  panel.addEventListener("keydown", ({ key }) => key === "Escape" && fill(false));
  find("#atlas").onclick = ({ target }) => {
    const name = (target as Element).closest(".room")?.querySelector("title")?.textContent;
    if (!name) return;
    fill(false);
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
  stayAboveKeyboard();
  let keeper: Keeper | undefined;
  const played = (): void => {
    const { bookmark } = game.sitting;
    if (bookmark) keeper?.mark(bookmark);
  };
  const game: Console = new Console(await compile(), {
    saves: () => keeper?.saves() ?? {},
    keep: (name, save) => keeper?.keep(name, save),
    played,
    shown: offerMap(() => game),
  });
  await game.inTurn(async () => {
    const kept = (keeper = new Keeper(await game.sitting.start(newEdition())));
    await resume(game, kept);
    offerMenu(game, kept);
    find("#restart").onclick = () => game.inTurn(() => restart(game, kept, played));
  });
  // On a phone the keyboard would cover the opening.
  if (!matchMedia("(pointer: fine)").matches) return;
  game.field.focus();
  addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
    const isLetter = /^\S$/u.test(key) && !ctrlKey && !metaKey;
    if (isLetter && !find<HTMLDialogElement>("#menu").open) game.field.focus();
  });
}

main().catch((error) => notify(`This browser cannot run the game: ${messageOf(error)}`));
