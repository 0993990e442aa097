// The buttons with which a game is played by thumb.

import { button, element, find } from "../dom";
import type { Scene } from "../protocol";
import type { Field } from "./field";

const MOST_COMPLETIONS = 12;
/** A tap within so many milliseconds and pixels of the last is the second half of a double tap. */
const DOUBLE_TAP = { time: 300, distance: 16 };
const DIGITS = [..."1234567890"];
const LINKS = ["to", "on", "in", "at", "with", "up", "down", "off", "into", "about", "from"];

type Kind = "held" | "lying" | "scenery";
interface Noun {
  name: string;
  kind: Kind;
}

function nounsOf({ things, taps }: Scene): Noun[] {
  const noun = (name: string, kind: Kind): Noun => ({ name: name.toLowerCase(), kind });
  const listed = things.map(({ name, isHeld }) => noun(name, isHeld ? "held" : "lying"));
  return [...listed, ...taps.scenery.map((name) => noun(name, "scenery"))];
}

/** The command that a tap on `noun` makes of what has been typed. Half a word gives way to it. */
function finished(line: string, noun: string, known: string[]): string {
  const words = line.trim().split(/\s+/);
  const begun = words.findIndex(
    (_, at) => at > 0 && noun.startsWith(words.slice(at).join(" ").toLowerCase()),
  );
  const last = words.at(-1)?.toLowerCase() ?? "";
  const isWhole = /\s$/.test(line) || LINKS.includes(last) || known.includes(last);
  if (begun > 0 && !LINKS.includes(last)) words.length = begun;
  else if (!isWhole && words.length > 1) words.pop();
  return [...words, noun].join(" ");
}

export class Chips {
  private readonly tray = find("#chips");
  private scene: Scene | undefined;
  private lastTap: MouseEvent | undefined;

  constructor(private readonly field: Field) {
    // If the field lost its focus, a phone would put its keyboard away.
    for (const area of [this.tray, find("#send")]) {
      area.onmousedown = (event) => event.preventDefault();
    }
    // The first tap may have been on a map that covered the chips.
    addEventListener("click", (event) => this.ignoreSecondTap(event), { capture: true });
  }

  show(scene: Scene | undefined = this.scene): void {
    this.scene = scene;
    if (!scene) return;
    if (scene.question) return this.fill(this.commands(scene.words));
    if (scene.hasEnded) return this.fill(this.commands(["undo", "restart"]));
    const { exits, taps } = scene;
    const things = this.nounRows(nounsOf(scene), (noun) => this.choose(scene, noun));
    if (this.field.line.trim()) return this.fill(this.completions(), ...things);
    const always = ["look", "inventory", ...(taps.canWait ? ["wait"] : []), "undo", "hint"];
    const words = (): void => this.fill(this.heading("Words"), this.commands(taps.phrases));
    const keypads = taps.keypads.map((start) => start.toLowerCase());
    this.fill(
      this.commands(taps.answers, "answer"),
      [...this.commands(exits, "exit"), ...this.commands(taps.blockedExits, "exit blocked")],
      ...things,
      [
        ...this.commands(always, "usual"),
        ...(taps.phrases.length > 0 ? [button("words…", "chip usual", words)] : []),
        ...keypads.map((start) => button(`${start}…`, "chip usual", () => this.keypad(start, ""))),
      ],
    );
  }

  /** The chips change under the finger, so a double tap would send some other command. */
  private ignoreSecondTap(tap: MouseEvent): void {
    const last = this.lastTap;
    // A key presses a button with no count of clicks.
    if (tap.detail === 0) return;
    const isSecond =
      last &&
      tap.timeStamp - last.timeStamp < DOUBLE_TAP.time &&
      Math.hypot(tap.clientX - last.clientX, tap.clientY - last.clientY) < DOUBLE_TAP.distance;
    const chip = (event: MouseEvent | undefined): Element | null | undefined =>
      (event?.target as Element | undefined)?.closest(".chip");
    const isRepeat = chip(last)?.classList.contains("repeats");
    if (!isSecond || !chip(tap)) this.lastTap = tap;
    else if (isRepeat && chip(tap)?.classList.contains("repeats")) this.lastTap = tap;
    else {
      tap.stopPropagation();
      // Somebody who waits again has not aimed at whatever came under the finger.
      if (isRepeat) (chip(last) as HTMLElement).onclick?.(tap as PointerEvent);
    }
  }

  private fill(...rows: HTMLElement[][]): void {
    const hadFocus = this.tray.contains(document.activeElement);
    this.tray.replaceChildren(
      ...rows
        .filter((chips) => chips.length > 0)
        .map((chips) => {
          const isHeading = chips.some((chip) => chip.classList.contains("back"));
          const row = element("div", isHeading ? "row heading" : "row");
          for (const chip of chips) row.append(chip);
          return row;
        }),
    );
    this.tray.scrollTop = 0;
    if (hadFocus) this.tray.querySelector("button")?.focus();
  }

  private commands(lines: string[], kind = ""): HTMLElement[] {
    return lines
      .map((line) => line.toLowerCase())
      .map((line) => this.command(line, line, line === "wait" ? `${kind} repeats` : kind));
  }

  /** A screen reader hears the whole command, though the chip shows only a part. */
  private command(label: string, line: string, kind: string): HTMLElement {
    const chip = button(label, `chip ${kind}`, () => this.field.submit(line));
    if (label !== line) chip.setAttribute("aria-label", line);
    return chip;
  }

  private completions(): HTMLElement[] {
    const offers = this.field.completions.slice(0, MOST_COMPLETIONS);
    return offers.map((line) => button(line, "chip", () => (this.field.line = `${line} `)));
  }

  /** The row that stays in view: the way back, what the chips below are about, and any others. */
  private heading(about: string, ...others: HTMLElement[]): HTMLElement[] {
    const back = button("‹ back", "chip usual back", () => this.show());
    back.setAttribute("aria-label", "something else");
    return [back, element("span", "label about", about), ...others];
  }

  private keypad(start: string, number: string): void {
    const line = `${start} ${number}`;
    const digit = (it: string): HTMLElement =>
      button(it, "chip exit repeats", () => this.keypad(start, number + it));
    const enter = number ? [this.command("enter", line, "answer")] : [];
    this.fill(this.heading(line, ...enter), DIGITS.map(digit));
  }

  /** What is here, and then what is held. */
  private nounRows(nouns: Noun[], tap: (noun: Noun) => void): HTMLElement[][] {
    const row = (label: string, isHeld: boolean): HTMLElement[] => {
      const chips = nouns
        .filter(({ kind }) => (kind === "held") === isHeld)
        .map((noun) => button(noun.name, `chip thing ${noun.kind}`, () => tap(noun)));
      return chips.length > 0 ? [element("span", "label", label), ...chips] : [];
    };
    return [row("Here", false), row("Held", true)];
  }

  /** Finishes the command that is being typed, or offers the same verbs as for any other thing. */
  private choose(scene: Scene, { name, kind }: Noun): void {
    const nouns = nounsOf(scene);
    if (this.field.line.trim()) {
      const known = nouns.flatMap((noun) => noun.name.split(" "));
      return this.field.submit(finished(this.field.line, name, known));
    }
    const others = nouns.filter((other) => other.name !== name);
    const useOn = button("use on…", "chip exit", () =>
      this.fill(
        this.heading(`use ${name} on…`),
        ...this.nounRows(others, (other) => this.field.submit(`use ${name} on ${other.name}`)),
      ),
    );
    useOn.setAttribute("aria-label", `use ${name} on…`);
    const { verbs, moreVerbs, topics } = scene.taps;
    const heading = this.heading(name, ...(verbs.length > 0 && others.length > 0 ? [useOn] : []));
    const chips = (all: string[]): HTMLElement[] =>
      all.map((it) => it.toLowerCase()).map((it) => this.command(it, `${it} ${name}`, "exit"));
    const more = button("more…", "chip usual", () => this.fill(heading, chips(moreVerbs)));
    const known = topics.find(([person]) => person.toLowerCase() === name)?.[1] ?? [];
    const questions = known
      .map((topic) => `about ${topic.toLowerCase()}`)
      .map((about) => this.command(about, `ask ${name} ${about}`, "answer"));
    this.fill(heading, questions, [
      ...chips([kind === "held" ? "drop" : "take", "examine", ...verbs]),
      ...(moreVerbs.length > 0 ? [more] : []),
    ]);
  }
}
