// The buttons with which a game is played by thumb.

import { button, element, find } from "../dom";
import type { Scene, Thing } from "../protocol";
import type { Field } from "./field";

const MOST_COMPLETIONS = 12;

export class Chips {
  private readonly tray = find("#chips");
  private scene: Scene | undefined;

  constructor(private readonly field: Field) {
    // If the field lost its focus, a phone would put its keyboard away.
    for (const area of [this.tray, find("#send")]) {
      area.onmousedown = (event) => event.preventDefault();
    }
  }

  show(scene: Scene | undefined = this.scene): void {
    this.scene = scene;
    if (!scene) return;
    const commands = (lines: string[], kind = ""): HTMLElement[] =>
      lines.map((line) => this.command(line.toLowerCase(), kind));
    if (scene.question) return this.fill(commands(scene.words));
    if (scene.hasEnded) return this.fill(commands(["undo", "restart"]));
    const things = scene.things.map((thing) => this.thing(thing));
    if (this.field.line.trim()) return this.fill(this.completions(), things);
    const always = commands(["look", "inventory", "undo", "hint"], "usual");
    this.fill(commands(scene.exits, "exit"), [...things, ...always]);
  }

  private fill(...rows: HTMLElement[][]): void {
    const hadFocus = this.tray.contains(document.activeElement);
    this.tray.replaceChildren(
      ...rows.map((chips) => {
        const row = element("div", "row");
        for (const chip of chips) row.append(chip);
        return row;
      }),
    );
    if (hadFocus) this.tray.querySelector("button")?.focus();
  }

  private command(line: string, kind: string): HTMLElement {
    return button(line, `chip ${kind}`, () => this.field.submit(line));
  }

  private completions(): HTMLElement[] {
    const offers = this.field.completions.slice(0, MOST_COMPLETIONS);
    return offers.map((line) => button(line, "chip", () => (this.field.line = `${line} `)));
  }

  /** It finishes the command that is being typed, or offers what is usually done with things. */
  private thing({ name, isHeld }: Thing): HTMLElement {
    const noun = name.toLowerCase();
    return button(noun, isHeld ? "chip thing held" : "chip thing", () => {
      const begun = this.field.line.trim();
      if (begun) return this.field.submit(`${begun} ${noun}`);
      const verbs = [isHeld ? "drop" : "take", "examine"];
      const commands = verbs.map((verb) => this.command(`${verb} ${noun}`, "exit"));
      this.fill(commands, [button("something else", "chip usual", () => this.show())]);
    });
  }
}
