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

/** A frame may forbid downloads, and gives no sign of it, so in one the reader is told. */
export function download(
  name: string,
  content: BlobPart,
  say: (sentence: string) => void = notify,
): void {
  if (self !== top) {
    say(
      `If ${name} did not arrive, the frame around this page forbids downloads. Open it in a tab of its own.`,
    );
  }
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

/** The core puts names between backticks. */
export function worded(text: string): (Node | string)[] {
  return text.split("`").map((part, index) => (index % 2 ? element("code", "", part) : part));
}

/** Asks in the page itself, since a frame may forbid `confirm`. */
export function agrees(question: string, yes: string, no = "Keep it"): Promise<boolean> {
  const dialog = element("dialog", "", element("p", "", question));
  dialog.setAttribute("aria-label", question);
  const answers = [button(no, "", () => dialog.close()), button(yes, "", () => dialog.close(yes))];
  dialog.append(element("div", "choices", ...answers));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === yes);
    };
  });
}

/** Takes down what was said about a topic. */
export function retract(topic: string): void {
  for (const notice of find("#notices").querySelectorAll("p")) {
    if (notice.dataset.topic === topic) notice.remove();
  }
}

/** Shows a sentence until it is dismissed, or until there is news of its topic. */
export function notify(sentence: string, topic: string = sentence, ...actions: Node[]): void {
  const notices = find("#notices");
  if ([...notices.querySelectorAll("span")].some((it) => it.textContent === sentence)) return;
  retract(topic);
  const notice = element("p", "notice", element("span", "", ...worded(sentence)));
  notice.dataset.topic = topic;
  notice.append(
    ...actions,
    button("Dismiss", "quiet", () => notice.remove()),
  );
  notices.append(notice);
  if (notices.children.length > 3) notices.firstElementChild?.remove();
}

/** What went wrong is said until the same thing is tried again. */
export async function reporting(topic: string, act: () => unknown): Promise<void> {
  retract(topic);
  try {
    await act();
  } catch (error) {
    notify(messageOf(error), topic);
  }
}
