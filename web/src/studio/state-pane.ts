// The flags, counters and places of the game beside the editor. Each change is a typed command.

import { button, element, find } from "../dom";
import type { Scene } from "../protocol";

export class StatePane {
  private readonly body = find("#inspection");

  constructor(private readonly type: (line: string) => void) {}

  show({ inspection, roomId }: Scene): void {
    if (!inspection) return;
    const { rooms, counters, flags, things } = inspection;
    const focused = this.body.contains(document.activeElement) && document.activeElement?.ariaLabel;
    this.body.replaceChildren(
      this.room(rooms, roomId),
      ...counters.map((it) => this.counter(...it)),
      ...flags.map((it) => this.flag(...it)),
      ...things.map((it) => this.thing(...it)),
    );
    const controls = this.body.querySelectorAll<HTMLElement>("[aria-label]");
    [...controls].find((it) => it.ariaLabel === focused)?.focus();
  }

  private room(rooms: string[], here: string): HTMLElement {
    const options = rooms.map((id) => new Option(id, id, false, id === here));
    const picker = element("select", "", ...options);
    picker.onchange = () => this.type(`/jump ${picker.value}`);
    return row("Room", picker, "Jump to a room");
  }

  private counter(name: string, value: number): HTMLElement {
    const field = element("input", "");
    [field.type, field.value] = ["number", String(value)];
    field.onchange = () => this.type(`/set ${name} ${field.value}`);
    return row(name, field, name);
  }

  private flag(name: string, isSet: boolean): HTMLElement {
    const box = element("input", "");
    [box.type, box.checked] = ["checkbox", isSet];
    box.onchange = () => this.type(`/${box.checked ? "set" : "clear"} ${name}`);
    return row(name, box, name);
  }

  private thing(name: string, place: string): HTMLElement {
    const fetch = button("Fetch", "quiet", () => this.type(`/fetch ${name}`));
    fetch.disabled = place === "held" || place === "worn";
    const made = row(name, fetch, `Fetch ${name}`);
    fetch.before(element("small", "", place));
    return made;
  }
}

function row(name: string, control: HTMLElement, label: string): HTMLElement {
  control.setAttribute("aria-label", label);
  return element("li", "", element("span", "", name), control);
}
