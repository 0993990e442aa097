// Which draft is open, and keeping it: at each pause in typing, and before the page goes.

import { agrees, element, find, notify } from "../dom";
import type { Edition } from "../protocol";
import { newDraft, type Draft, type DraftStore } from "./draft-store";
import { withNewIdentity } from "./samples";
import { keepWhereabouts, readWhereabouts, type Whereabouts } from "./whereabouts";
import { Workspace, type Amend } from "./workspace";

/** The most milliseconds for which a change is only in the editor. */
const KEEPING = 300;

export class Drafts {
  readonly workspace: Workspace;
  private readonly list = find<HTMLSelectElement>("#drafts");
  private draft: Draft;
  /** Set while there is a change that has not been stored. */
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    module: WebAssembly.Module,
    private readonly store: DraftStore,
    private readonly sample: Edition,
    explain: (code: string) => void,
  ) {
    this.workspace = new Workspace(
      module,
      () => this.changed(),
      (title) => this.retitle(title),
      explain,
      () => this.amender(),
    );
    const last = readWhereabouts();
    const resumed = last && (last.sample ? newDraft(last.sample) : this.store.read(last.draft));
    this.draft = resumed ?? this.store.all()[0] ?? newDraft(withNewIdentity(sample));
    this.open(this.draft, resumed && last);
    this.list.onchange = () => this.choose(this.list.value);
    this.store.watch((id) => this.changedElsewhere(id));
    for (const leaving of ["pagehide", "blur"]) addEventListener(leaving, () => this.leave());
    document.addEventListener("visibilitychange", () => this.leave());
    addEventListener("beforeunload", (event) => {
      this.keep();
      const isAtRisk = this.store.isPrecarious && this.store.all().some((it) => !it.isOnDisk);
      if (isAtRisk || this.isDeleted) event.preventDefault();
    });
  }

  get title(): string {
    return this.draft.title;
  }

  /** It was stored, and another tab has deleted it. */
  private get isDeleted(): boolean {
    return this.draft.revision !== "" && !this.store.read(this.draft.id);
  }

  /**
   * What changes the world that is open now, whichever is open by then. If that world changes while
   * the answer is on its way, the question is asked again.
   */
  amender(): Amend {
    const asker = this.draft;
    const latest = (): Draft =>
      asker.id === this.draft.id ? this.draft : (this.store.read(asker.id) ?? asker);
    const editionOf = (draft: Draft): Edition =>
      draft === this.draft ? this.workspace.edition : draft.edition;
    return async (change) => {
      for (;;) {
        const before = editionOf(latest());
        const after = await change(before);
        const draft = latest();
        if (!after) return;
        if (JSON.stringify(editionOf(draft)) !== JSON.stringify(before)) continue;
        if (draft === this.draft) {
          this.workspace.amend(after);
          return this.keep();
        }
        this.store.write(Object.assign(draft, { edition: after, isOnDisk: false }));
        return this.relist();
      }
    };
  }

  /** A sample is stored only once it has been changed. */
  begin(sample: Edition): void {
    this.open(newDraft(withNewIdentity(sample)));
  }

  add(editions: Edition[]): void {
    const drafts = editions.map(newDraft);
    drafts.forEach((draft) => this.store.write(draft));
    if (drafts[0]) this.open(drafts[0]);
  }

  downloaded(): void {
    this.keep();
    this.draft.isOnDisk = true;
    if (this.draft.revision && !this.isDeleted) this.store.write(this.draft);
    this.relist();
  }

  async discard(): Promise<void> {
    const loss = this.draft.isOnDisk ? "" : " Its latest changes have not been downloaded.";
    if (!(await agrees(`Delete "${this.title}" from this browser?${loss}`, "Delete it"))) return;
    this.keep();
    this.store.remove(this.draft.id);
    this.open(this.store.all()[0] ?? newDraft(withNewIdentity(this.sample)));
  }

  keep(): void {
    if (this.timer === undefined) return;
    clearTimeout(this.timer);
    this.timer = undefined;
    const [{ id, revision }, wasDeleted] = [this.draft, this.isDeleted];
    this.draft.edition = this.workspace.edition;
    this.store.write(this.draft);
    if (id !== this.draft.id || !revision || wasDeleted) this.relist();
  }

  private leave(): void {
    this.keep();
    const [{ id, revision, edition }, { editor, game }] = [this.draft, this.workspace];
    const sample = revision ? undefined : edition;
    keepWhereabouts({ draft: id, sample, cursor: editor.cursor(), bookmark: game.bookmark });
  }

  private async choose(id: string): Promise<void> {
    this.open(this.store.read(id) ?? this.draft);
    await this.store.refresh(id);
    this.changedElsewhere(id);
  }

  private open(draft: Draft, last?: Whereabouts): void {
    this.keep();
    this.draft = draft;
    this.workspace.open(draft.edition, false, last);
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
    if (id === this.draft.id && this.isDeleted) {
      notify(
        "Another tab has deleted this world. Change it or download it, or it goes with this tab.",
      );
    }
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
    if (this.draft.revision && document.hasFocus() && !this.isDeleted) this.store.write(this.draft);
    this.relist();
  }

  private relist(): void {
    const all = [this.draft, ...this.store.all().filter((it) => it.id !== this.draft.id)];
    // In an order that opening one does not change, so that the arrow keys get through it.
    all.sort((a, b) => a.title.localeCompare(b.title) || a.id.localeCompare(b.id));
    const option = (draft: Draft): HTMLOptionElement => {
      const hasNamesake = all.some((it) => it !== draft && it.title === draft.title);
      const when = new Date(draft.touched).toLocaleString([], {
        dateStyle: "short",
        timeStyle: "medium",
      });
      return new Option(hasNamesake ? `${draft.title} (${when})` : draft.title, draft.id);
    };
    this.list.replaceChildren(...all.map(option));
    this.list.value = this.draft.id;
    const loss = this.draft.isOnDisk ? [] : ["Not downloaded", "only this browser has it"];
    const [risk = "", why] = this.isDeleted ? ["Deleted", "only this tab has it"] : loss;
    find("#kept").replaceChildren(risk, ...(why ? [element("span", "", `: ${why}`)] : []));
    find("#kept").title = find("#kept").textContent;
    document.title = `${this.title} – advc studio`;
  }
}
