// "New…": the worlds that a new one can start from.

import { v4 as uuid } from "uuid";
import { button, element, find } from "../dom";
import type { Edition, Sample } from "../protocol";

/** A story that is begun from another is a work of its own. */
export function withNewIdentity(edition: Edition): Edition {
  const renewed = (rooms: string): string =>
    rooms
      .replace(/^ifid:.*\n/m, "")
      .replace(/^\[story\]\n/m, `$&ifid:    ${uuid().toUpperCase()}\n`);
  const files = edition.files.map((it) =>
    it.role === "rooms" ? { ...it, text: renewed(it.text) } : it,
  );
  return { ...edition, files };
}

export function offerSamples(samples: Sample[], begin: (edition: Edition) => void): void {
  const dialog = find<HTMLDialogElement>("#new-world");
  const choice = ({ edition, about }: Sample): HTMLElement => {
    const choose = (): void => {
      dialog.close();
      begin(edition);
    };
    return element("li", "", button(edition.name, "", choose), element("span", "", about));
  };
  find("#samples").append(...samples.map(choice));
  find("#samples").onkeydown = (event) => {
    const row = (event.target as Element).closest("li");
    const next = { ArrowDown: row?.nextElementSibling, ArrowUp: row?.previousElementSibling }[
      event.key
    ];
    next?.querySelector("button")?.focus();
  };
  find("#new").onclick = () => dialog.showModal();
  find("#close-new").onclick = () => dialog.close();
}
