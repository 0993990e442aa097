// The command field: history, completion and pasted walkthroughs.

import { find } from "../dom";
import type { Scene } from "../protocol";

/** Each way to finish `line` with one of `words`, which may have spaces in them. */
export function completions(line: string, words: string[]): string[] {
  const starts = [...line.matchAll(/(?<!\S)\S/g)].map((match) => match.index);
  const lower = [...new Set(words.map((word) => word.toLowerCase()))].sort();
  for (const start of starts.slice(-8)) {
    const begun = line.slice(start).toLowerCase();
    const fitting = lower.filter((word) => word.startsWith(begun));
    if (fitting.length > 0) return fitting.map((word) => line.slice(0, start) + word);
  }
  return [];
}

function commonStart([first = "", ...others]: string[]): string {
  const letters = [...first];
  while (!others.every((other) => other.startsWith(letters.join("")))) letters.pop();
  return letters.join("");
}

export class Field {
  private readonly input = find<HTMLInputElement>("#command");
  private history: string[] = [];
  /** How far back in the history the field is, and what it held before. */
  private back = 0;
  private unfinished = "";
  private words: string[] = [];

  constructor(
    private readonly enter: (line: string) => void,
    private readonly changed: () => void,
  ) {
    find("#entry").onsubmit = (event) => event.preventDefault();
    // A frame that may not submit forms still has keys and clicks.
    find("#send").onclick = () => this.submit();
    this.input.oninput = changed;
    this.input.onkeydown = (event) => this.press(event);
    this.input.onpaste = (event) => this.paste(event);
  }

  get line(): string {
    return this.input.value;
  }

  set line(line: string) {
    this.input.value = line;
    this.changed();
  }

  get completions(): string[] {
    return completions(this.line, this.words);
  }

  show({ question, words, exits }: Scene): void {
    this.words = [...words, ...exits];
    this.input.placeholder = question ?? "What now?";
    this.input.setAttribute("aria-label", question ?? "Command");
  }

  recall(history: string[]): void {
    [this.history, this.back] = [history, 0];
  }

  focus(): void {
    this.input.focus({ preventScroll: true });
  }

  submit(line: string = this.line): void {
    if (line.trim() && line !== this.history.at(-1)) this.history.push(line);
    this.back = 0;
    this.line = "";
    this.enter(line);
  }

  private press(event: KeyboardEvent): void {
    // Safari ends a composition with an Enter that only its key code gives away.
    if (event.keyCode === 229) return;
    if (event.isComposing || event.shiftKey || event.ctrlKey || event.altKey) return;
    if (event.key === "Enter") this.submit();
    else if (event.key === "ArrowUp") this.browse(this.back + 1);
    else if (event.key === "ArrowDown") this.browse(this.back - 1);
    // With nothing to complete, Tab leaves the field as usual.
    else if (event.key !== "Tab" || !this.complete()) return;
    event.preventDefault();
  }

  private browse(back: number): void {
    if (back < 0 || back > this.history.length) return;
    if (this.back === 0) this.unfinished = this.line;
    this.back = back;
    this.line = back === 0 ? this.unfinished : (this.history.at(-back) ?? "");
  }

  private complete(): boolean {
    const offers = this.completions;
    const longer = offers.length === 1 ? `${offers[0]} ` : commonStart(offers);
    if (longer.length <= this.line.length) return false;
    this.line = longer;
    return true;
  }

  private paste(event: ClipboardEvent): void {
    const lines = (event.clipboardData?.getData("text") ?? "").split(/\r\n|\r|\n/);
    if (lines.length < 2) return;
    event.preventDefault();
    lines[0] = this.line.slice(0, this.input.selectionStart ?? undefined) + lines[0];
    const rest = lines.pop() ?? "";
    for (const line of lines) if (line.trim()) this.submit(line);
    this.line = rest;
  }
}
