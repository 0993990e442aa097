// A map in a frame that scrolls and zooms.

import { button, element, find, picture, worded } from "../dom";

const ZOOM_STEP = 1.3;
/** Below this the names cannot be read, so a large map is scrolled instead. */
const SMALLEST_FIT = 1;
/** The size of the story's text, in pixels, at which the map is drawn as it comes. */
const USUAL_TYPE = 18;

export class MapView {
  private readonly frame = find("#map-view");
  private readonly panel = find("#map");
  private readonly filler = button("Full screen", "", () =>
    this.fill(!this.panel.classList.contains("full")),
  );
  private svg: SVGSVGElement | undefined;
  private source = "";
  /** Undefined until the reader chooses one. */
  private zoom: number | undefined;

  constructor() {
    find("#zoom-in").onclick = () => this.zoomBy(ZOOM_STEP);
    find("#zoom-out").onclick = () => this.zoomBy(1 / ZOOM_STEP);
    find("#zoom").prepend(this.filler);
    this.panel.addEventListener("keydown", ({ key }) => key === "Escape" && this.fill(false));
    // What is typed must not run unseen behind the map.
    for (const kind of ["input", "keydown"]) {
      find("#command").addEventListener(kind, () => this.fill(false));
    }
    const watcher = new ResizeObserver(() => this.lay());
    // The field grows with the size of the type.
    for (const part of [this.frame, find("#entry")]) watcher.observe(part);
  }

  get rooms(): SVGGElement[] {
    return [...this.frame.querySelectorAll<SVGGElement>(".room")];
  }

  fill(isFull: boolean): void {
    this.panel.classList.toggle("full", isFull);
    this.filler.setAttribute("aria-pressed", String(isFull));
  }

  show(source: string): void {
    if (source === this.source) return;
    [this.source, this.svg] = [source, picture(source)];
    this.frame.replaceChildren(this.svg);
    this.lay();
  }

  explain(why: string): void {
    [this.source, this.svg] = ["", undefined];
    this.frame.replaceChildren(element("p", "", ...worded(why)));
  }

  /** Brings the player's room to the middle. */
  centre(): void {
    const here = this.frame.querySelector(".here")?.getBoundingClientRect();
    if (!here) return;
    const frame = this.frame.getBoundingClientRect();
    this.frame.scrollBy(
      (here.left + here.right - frame.left - frame.right) / 2,
      (here.top + here.bottom - frame.top - frame.bottom) / 2,
    );
  }

  private scale({ viewBox: { baseVal: size } }: SVGSVGElement): number {
    const { offsetWidth, offsetHeight } = this.frame;
    const fit = Math.min((offsetWidth - 4) / size.width, (offsetHeight - 4) / size.height);
    const type = Math.max(1, parseFloat(getComputedStyle(find("#log")).fontSize) / USUAL_TYPE);
    return this.zoom ?? type * Math.max(SMALLEST_FIT, Math.min(fit, 1.15));
  }

  private zoomBy(factor: number): void {
    if (this.svg) this.zoom = Math.min(3, Math.max(0.1, this.scale(this.svg) * factor));
    this.lay();
  }

  private lay(): void {
    if (!this.svg) return;
    const [{ width, height }, scale] = [this.svg.viewBox.baseVal, this.scale(this.svg)];
    this.svg.style.width = `${width * scale}px`;
    this.svg.style.height = `${height * scale}px`;
    this.centre();
  }
}
