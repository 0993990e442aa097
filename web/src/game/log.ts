// The transcript.

import { element, find } from "../dom";
import type { Origin, Passage, Picture, Run, Turn } from "../protocol";

/** How many turns are set again when a game is resumed. */
export const TURNS_SHOWN = 200;

type Trace = (origin: Origin, passage: HTMLElement) => void;

/** What a log needs besides the turns. */
interface Setting {
  pictures: Picture[];
  trace?: Trace | undefined;
}

function typesetRun(
  { text, isEmphatic, isStrong, picture }: Run,
  { pictures }: Setting,
): Node | string {
  const held = pictures.find((it) => it.name === picture?.name);
  if (picture && held) {
    const { width, height, format } = picture;
    const src = `data:image/${format};base64,${held.base64}`;
    return Object.assign(element("img", ""), { alt: text, width, height, src });
  }
  const emphatic = isEmphatic ? element("em", "", text) : text;
  return isStrong ? element("strong", "", emphatic) : emphatic;
}

function typeset({ tone, text, isDrawing, runs, source }: Passage, setting: Setting): HTMLElement {
  const tag = tone === "title" ? "h1" : tone === "room-name" ? "h2" : "p";
  const { trace } = setting;
  // A picture stands by itself, so a line break after it would leave a gap.
  const closedUp = (run: Run, at: number): Run =>
    runs?.[at - 1]?.picture ? { ...run, text: run.text.trimStart() } : run;
  const content = runs?.map(closedUp).map((run) => typesetRun(run, setting)) ?? [text];
  const set = element(tag, isDrawing ? `${tone} drawing` : tone, ...content);
  set.dir = isDrawing ? "ltr" : "auto";
  if (source && trace) {
    set.classList.add("traced");
    // Selecting some of its text is no click.
    set.onclick = () =>
      (getSelection()?.containsNode(set, true) && !getSelection()?.isCollapsed) ||
      trace(source, set);
  }
  return set;
}

function typesetTurn({ prompt, step, passages }: Turn, setting: Setting): HTMLElement {
  const turn = element("div", "turn");
  if (step && "type" in step) {
    const asked = element("span", "prompt", prompt ?? "");
    if (prompt === "> ") asked.setAttribute("aria-hidden", "true");
    turn.append(element("p", "typed", asked, element("bdi", "", step.type.line)));
  }
  for (const passage of passages) turn.append(typeset(passage, setting));
  return turn;
}

export class Log {
  private readonly log = find("#log");
  private readonly scroller = find("#pages");
  private newest: HTMLElement | undefined;

  pictures: Picture[] = [];

  constructor(readonly trace?: Trace) {
    // A keyboard, a new row of buttons or a larger type must not hide the newest text.
    const watcher = new ResizeObserver(() => this.reveal());
    for (const part of [this.scroller, this.log]) watcher.observe(part);
  }

  /** Nothing of this is read aloud: it has been heard before. */
  replace(turns: Turn[]): void {
    this.log.setAttribute("aria-live", "off");
    const shown = turns.slice(-TURNS_SHOWN).map((turn) => typesetTurn(turn, this));
    this.log.replaceChildren(...shown);
    this.newest = shown.at(-1);
    this.reveal();
  }

  /** A screen reader must learn of a live region before the text that it is to read arrives. */
  listen(): void {
    this.log.setAttribute("aria-live", "polite");
  }

  /** In one piece, so that it is read aloud once: all but the command, which the player knows. */
  append(turn: Turn): void {
    this.newest?.querySelector(".typed")?.removeAttribute("aria-hidden");
    this.newest = typesetTurn(turn, this);
    this.newest.querySelector(".typed")?.setAttribute("aria-hidden", "true");
    this.log.append(this.newest);
    this.reveal();
  }

  /** The open question stands last, until the next turn repeats it with its answer. */
  ask(question: string | null | undefined): void {
    this.log.querySelector(".question")?.remove();
    if (question) this.log.append(element("p", "question", question));
    this.reveal();
  }

  /** The page speaking, and not the game. */
  aside(className: string, ...content: (Node | string)[]): void {
    this.log.append(element("p", `aside ${className}`, ...content));
    this.reveal();
  }

  /**
   * Shows the end of the newest turn, or its beginning if it is too long for both.
   * A trip begins anew with each room.
   */
  reveal(): void {
    const { scroller, newest } = this;
    const rooms = [...(newest?.querySelectorAll("h2") ?? [])];
    const top = (rooms.length > 1 ? rooms.at(-1) : newest)?.offsetTop ?? 0;
    const start = newest === this.log.firstElementChild ? 0 : top - 8;
    scroller.scrollTop = Math.min(scroller.scrollHeight, start);
  }
}
