// The manual, made from the project's own pages, with a search.

import { Marked, type Token, type Tokens } from "marked";
import { button, element, find } from "../dom";
import type { Chosen } from "./files";

interface Section {
  /** As a link names it: `stories.md#regions`. */
  address: string;
  page: string;
  title: string;
  tokens: Token[];
  /** In small letters, for the search. */
  text: string;
}

const MOST_FOUND = 40;

// The pictures are files of the project, which this page does not hold.
const markdown = new Marked({ renderer: { image: () => "", code: captioned } });

/** A fence that holds a file says which. Any other is left to the usual rendering. */
function captioned({ lang, text }: Tokens.Code): string | false {
  const name = /^(?:text|diff) (?:\S+\/)?(\S+)$/.exec(lang ?? "")?.[1];
  if (!name) return false;
  const parts = [
    element("figcaption", "", `In ${name}`),
    element("pre", "", element("code", "", text)),
  ];
  return element("figure", "", ...parts).outerHTML;
}

const anchorOf = (heading: string): string =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} -]/gu, "")
    .replaceAll(" ", "-");

function sectionsOf([path, source]: [string, string]): Section[] {
  const page = path.replace(/.*\//, "");
  const sections: Section[] = [];
  for (const token of markdown.lexer(source)) {
    if (token.type === "heading" && token.depth <= 2) {
      const address = token.depth === 1 ? page : `${page}#${anchorOf(token.text)}`;
      sections.push({ address, page, title: token.text.replaceAll("`", ""), tokens: [], text: "" });
    }
    const section = sections.at(-1);
    section?.tokens.push(token);
    if (section) section.text += token.raw.toLowerCase();
  }
  return sections;
}

/** A fence such as `text shop/rooms.txt` holds a whole file. */
function filesOf({ tokens }: Section): Chosen[] {
  return tokens.flatMap((token) => {
    const path = token.type === "code" && /^text (\S+)$/.exec(token.lang ?? "")?.[1];
    return path ? { path, file: new File([`${token.text}\n`], path) } : [];
  });
}

export class Manual {
  private readonly dialog = find<HTMLDialogElement>("#manual");
  private readonly query = find<HTMLInputElement>("#manual-search");
  private readonly sections: Section[];

  constructor(private readonly openWorld: (files: Chosen[]) => void) {
    const pages: [string, string][] = JSON.parse(find("#manual-pages").textContent);
    this.sections = pages.flatMap(sectionsOf);
    this.query.oninput = () => this.list();
    find("#open-manual").onclick = () => this.show(this.shown ?? "writing.md");
    find("#close-manual").onclick = () => this.dialog.close();
  }

  private shown: string | undefined;

  /** The start of a section's address will do, as `diagnostics.md#trap-` for its page. */
  show(address: string): void {
    const exact = this.sections.find((it) => it.address === address);
    const section = exact ?? this.sections.find((it) => it.address.startsWith(address));
    if (!section) return;
    if (!this.dialog.open) this.dialog.showModal();
    this.shown = section.address;
    const page = this.sections.filter((it) => it.page === section.page);
    const parts = page.map((it) => this.typeset(it));
    find("#manual-text").replaceChildren(...parts);
    parts[page.indexOf(section)]?.scrollIntoView();
    this.list();
  }

  /** The pages, with the sections of the open one; or what the search has found. */
  private list(): void {
    const words = this.query.value.toLowerCase().split(/\s+/).filter(Boolean);
    const open = this.shown?.split("#")[0];
    const fits = (it: Section): boolean => words.every((word) => it.text.includes(word));
    const rank = (it: Section): number =>
      words.filter((word) => it.title.toLowerCase().includes(word)).length;
    const listed =
      words.length > 0
        ? this.sections
            .filter(fits)
            .sort((a, b) => rank(b) - rank(a))
            .slice(0, MOST_FOUND)
        : this.sections.filter((it) => it.address === it.page || it.page === open);
    const entry = (it: Section): HTMLElement => {
      const made = button(it.title, it.address === it.page ? "quiet page" : "quiet", () => {
        this.show(it.address);
        find("#manual-text").focus();
      });
      const page = this.sections.find((other) => other.address === it.page);
      if (words.length > 0 && page !== it) made.append(element("small", "", page?.title ?? ""));
      if (it.address === this.shown) made.setAttribute("aria-current", "true");
      return made;
    };
    const nothing = listed.length === 0 ? ["Nothing has all of those words."] : [];
    find("#manual-contents").replaceChildren(...listed.map(entry), ...nothing);
  }

  private typeset(section: Section): HTMLElement {
    const part = element("section", "");
    // This is the project's own text, and never a world's.
    part.innerHTML = markdown.parser(section.tokens);
    for (const link of part.querySelectorAll("a")) this.rewire(link, section.page);
    const files = filesOf(section);
    if (files.some((it) => /rooms\.txt$/i.test(it.path))) {
      const open = (): void => {
        this.dialog.close();
        this.openWorld(files);
      };
      part.firstElementChild?.after(button("Open as a world", "", open));
    }
    return part;
  }

  private rewire(link: HTMLAnchorElement, page: string): void {
    const target = link.getAttribute("href") ?? "";
    const address = target.startsWith("#") ? page + target : target.replace(/.*\//, "");
    if (/^https?:/.test(target)) link.target = "_blank";
    else if (!this.sections.some((it) => it.page === address.split("#")[0])) {
      link.replaceWith(...link.childNodes);
    } else {
      link.onclick = (event) => {
        event.preventDefault();
        const isKnown = this.sections.some((it) => it.address === address);
        this.show(isKnown ? address : (address.split("#")[0] ?? ""));
      };
    }
  }
}
