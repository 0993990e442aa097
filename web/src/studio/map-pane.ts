// The author's map: it shows where the game stands, and a click goes to a room's text.

import { find } from "../dom";
import { MapView } from "../game/map-view";
import type { Drawing, Place } from "../protocol";

export class MapPane {
  readonly view = new MapView();
  private places = new Map<string, Place>();
  private here = "";

  constructor(reveal: (place: Place) => void) {
    find("#map-view").onclick = ({ target }) => {
      const place = this.places.get(
        (target as Element).closest<SVGElement>(".room")?.dataset.id ?? "",
      );
      if (!place) return;
      this.view.fill(false);
      reveal(place);
    };
  }

  show({ svg, rooms }: Drawing): void {
    this.places = new Map(rooms);
    this.view.show(svg);
    this.standIn(this.here);
  }

  standIn(id: string): void {
    this.here = id;
    const room = this.view.rooms.find((it) => it.dataset.id === id);
    if (room?.classList.contains("here")) return;
    for (const it of this.view.rooms) it.classList.toggle("here", it === room);
    this.view.centre();
  }
}
