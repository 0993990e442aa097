// Which draft is open, and keeping it: at each pause in typing, and before the page goes.

import { find } from "../dom";
import type { Edition } from "../protocol";
import { DraftStore, newDraft, type Draft } from "./draft-store";
import { Workspace } from "./workspace";

/** The most milliseconds for which a change is only in the editor. */
const KEEPING = 300;

export class Drafts {
  readonly workspace: Workspace;
  private readonly store = new DraftStore();
  private readonly list = find<HTMLSelectElement>("#drafts");
  private draft: Draft;
  /** Set while there is a change that has not been stored. */
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    module: WebAssembly.Module,
    private readonly sample: Edition,
  ) {
    this.workspace = new Workspace(
      module,
      () => this.changed(),
      (title) => this.retitle(title),
    );
    this.draft = this.store.lastUsed() ?? newDraft(sample);
    this.open(this.draft);
    this.list.onchange = () => this.open(this.store.read(this.list.value) ?? this.draft);
    this.store.watch((id) => this.changedElsewhere(id));
    for (const leaving of ["pagehide", "blur"]) addEventListener(leaving, () => this.keep());
    document.addEventListener("visibilitychange", () => this.keep());
    addEventListener("beforeunload", (event) => {
      this.keep();
      const isAtRisk = this.store.isPrecarious && this.store.all().some((it) => !it.isOnDisk);
      if (isAtRisk) event.preventDefault();
    });
  }

  get title(): string {
    return this.draft.title;
  }

  /** A sample is stored only once it has been changed. */
  begin(sample: Edition): void {
    this.open(newDraft(sample));
  }

  add(editions: Edition[]): void {
    const drafts = editions.map(newDraft);
    drafts.forEach((draft) => this.store.write(draft));
    if (drafts[0]) this.open(drafts[0]);
  }

  downloaded(): void {
    this.keep();
    this.draft.isOnDisk = true;
    if (this.draft.revision) this.store.write(this.draft);
    this.relist();
  }

  discard(): void {
    const loss = this.draft.isOnDisk ? "" : " Its latest changes have not been downloaded.";
    if (!confirm(`Delete "${this.title}" from this browser?${loss}`)) return;
    this.keep();
    this.store.remove(this.draft);
    this.open(this.store.all()[0] ?? newDraft(this.sample));
  }

  keep(): void {
    if (this.timer === undefined) return;
    clearTimeout(this.timer);
    this.timer = undefined;
    const { id, revision } = this.draft;
    this.draft.edition = this.workspace.edition;
    this.store.write(this.draft);
    if (id !== this.draft.id || !revision) this.relist();
  }

  private open(draft: Draft): void {
    this.keep();
    this.draft = draft;
    this.store.use(draft);
    this.workspace.open(draft.edition, false);
    this.relist();
  }

  private changed(): void {
    this.timer ??= setTimeout(() => this.keep(), KEEPING);
    if (!this.draft.isOnDisk) return;
    this.draft.isOnDisk = false;
    this.relist();
  }

  private changedElsewhere(id: string): void {
    const theirs = this.store.read(id);
    // A change here that is not stored yet makes a draft of its own when it is.
    const mayFollow = id === this.draft.id && this.timer === undefined;
    if (theirs && mayFollow && theirs.revision !== this.draft.revision) {
      this.draft = theirs;
      const isSame = JSON.stringify(theirs.edition) === JSON.stringify(this.workspace.edition);
      if (!isSame) this.workspace.open(theirs.edition, true);
    }
    this.relist();
  }

  private retitle(title: string): void {
    if (title === this.draft.title) return;
    this.draft.title = title;
    // Only the tab that made the last change stores what follows from it.
    if (this.draft.revision && document.hasFocus()) this.store.write(this.draft);
    this.relist();
  }

  private relist(): void {
    const all = [this.draft, ...this.store.all().filter((it) => it.id !== this.draft.id)];
    const option = (draft: Draft): HTMLOptionElement => {
      const hasNamesake = all.some((it) => it !== draft && it.title === draft.title);
      const when = new Date(draft.touched).toLocaleString([], {
        dateStyle: "short",
        timeStyle: "medium",
      });
      return new Option(hasNamesake ? `${draft.title} (${when})` : draft.title, draft.id);
    };
    this.list.replaceChildren(...all.map(option));
    find("#kept").textContent = this.draft.isOnDisk
      ? ""
      : "Not downloaded: only this browser has it";
    document.title = `${this.title} – advc studio`;
  }
}
