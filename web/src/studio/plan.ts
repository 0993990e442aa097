// The author's map: it shows where the game stands, and a click goes to a room's text.

import { find } from "../dom";
import { Atlas } from "../game/atlas";
import type { Drawing, Place } from "../protocol";

export class Plan {
  readonly atlas = new Atlas();
  private places = new Map<string, Place>();
  private here = "";

  constructor(reveal: (place: Place) => void) {
    find("#atlas").onclick = ({ target }) => {
      const place = this.places.get(
        (target as Element).closest<SVGElement>(".room")?.dataset.id ?? "",
      );
      if (place) reveal(place);
    };
  }

  show({ svg, rooms }: Drawing): void {
    this.places = new Map(rooms);
    this.atlas.show(svg);
    this.standIn(this.here);
  }

  standIn(id: string): void {
    this.here = id;
    const room = this.atlas.rooms.find((it) => it.dataset.id === id);
    if (room?.classList.contains("here")) return;
    for (const it of this.atlas.rooms) it.classList.toggle("here", it === room);
    this.atlas.centre();
  }
}
