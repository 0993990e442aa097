// Text enters a page only through these, and never as markup.

export function find<Found extends HTMLElement = HTMLElement>(selector: string): Found {
  const found = document.querySelector<Found>(selector);
  if (!found) throw new Error(`The page has no ${selector}.`);
  return found;
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

export function button(label: string, className: string, act: () => unknown): HTMLButtonElement {
  const made = element("button", className, label);
  made.type = "button";
  made.onclick = act;
  return made;
}

/** A picture that the core drew, and whose text it has escaped. */
export function picture(svg: string): SVGSVGElement {
  const parsed = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  return document.adoptNode(parsed) as unknown as SVGSVGElement;
}

export function fileName(title: string): string {
  const words = title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["game"];
  return [...words.join("-")].slice(0, 60).join("");
}

export function download(name: string, content: BlobPart): void {
  const link = element("a", "");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Hands over the files that are chosen, even the same ones twice. */
export function onChosen(input: HTMLInputElement, take: (files: File[]) => unknown): void {
  input.onchange = () => {
    const files = [...(input.files ?? [])];
    input.value = "";
    if (files.length > 0) take(files);
  };
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Shows a sentence until it is dismissed. */
export function notify(sentence: string): void {
  const notices = find("#notices");
  if ([...notices.querySelectorAll("span")].some((it) => it.textContent === sentence)) return;
  const notice = element("p", "notice", element("span", "", sentence));
  notice.append(button("Dismiss", "quiet", () => notice.remove()));
  notices.append(notice);
  if (notices.children.length > 3) notices.firstElementChild?.remove();
}
