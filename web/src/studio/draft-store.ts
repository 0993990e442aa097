// The author's worlds in the browser. No draft ever overwrites other work.
//
// They live in IndexedDB, which has room but answers late. A page that is closing cannot wait, so a
// write goes first to an outbox in local storage, where earlier releases kept every draft.

import * as database from "idb-keyval";
import * as v from "valibot";
import { notify } from "../dom";
import { edition } from "../schemas";
import type { Edition } from "../protocol";
import { PrefixedStorage } from "../storage";

const stored = v.object({
  id: v.string(),
  title: v.fallback(v.string(), "Untitled"),
  edition,
  /** No change has been made since it was opened or downloaded. */
  isOnDisk: v.fallback(v.boolean(), false),
  /** New at each write, so that a tab can tell whether another one wrote since. */
  revision: v.fallback(v.string(), "unknown"),
  touched: v.fallback(v.number(), 0),
});
export type Draft = v.InferOutput<typeof stored>;

const unique = (): string => crypto.getRandomValues(new Uint32Array(2)).join("-");

export function newDraft(edition: Edition): Draft {
  const [id, title] = [unique(), edition.name];
  return { id, title, edition, isOnDisk: true, revision: "", touched: Date.now() };
}

const DELETED = "deleted";

export class DraftStore {
  private readonly known = new Map<string, Draft>();
  private readonly outbox = new PrefixedStorage("advc/studio/draft/");
  /** Of each draft, the latest in any tab. */
  private readonly revisions = new PrefixedStorage("advc/studio/revision/");
  /** A key changes when the database has caught up, which tells the other tabs. */
  private readonly receipts = new PrefixedStorage("advc/studio/receipt/");
  private readonly drafts = database.createStore("advc-studio", "drafts");

  static async open(): Promise<DraftStore> {
    const store = new DraftStore();
    const ids = await store.ask((drafts) => database.keys<string>(drafts));
    for (const id of new Set([...(ids ?? []), ...store.outbox.keys()])) {
      const draft = await store.refresh(id);
      if (draft && store.outbox.read(id, stored)) store.file(draft);
      else if (store.revisions.get(id) === DELETED) store.remove(id);
    }
    return store;
  }

  /** Whether some change would go with the page. */
  get isPrecarious(): boolean {
    return this.outbox.isPrecarious;
  }

  /** The latest first. */
  all(): Draft[] {
    const drafts = [...this.known.values()].map((draft) => ({ ...draft }));
    return drafts.sort((a, b) => b.touched - a.touched);
  }

  /** As this tab last heard of it. */
  read(id: string): Draft | undefined {
    const draft = this.known.get(id);
    return draft && { ...draft };
  }

  /** As it is stored now. */
  async refresh(id: string): Promise<Draft | undefined> {
    const waiting = this.outbox.read(id, stored);
    const filed = v.safeParse(stored, await this.ask((drafts) => database.get(id, drafts)));
    const copies = [this.known.get(id), waiting, filed.success ? filed.output : undefined];
    const [latest] = copies.flatMap((it) => it ?? []).sort((a, b) => b.touched - a.touched);
    if (latest && this.revisions.get(id) !== DELETED) this.known.set(id, latest);
    else this.known.delete(id);
    return this.read(id);
  }

  /** If another tab wrote first, this becomes a draft of its own. */
  write(draft: Draft): void {
    const theirs = this.revisions.get(draft.id) ?? DELETED;
    if (theirs !== DELETED && theirs !== draft.revision) {
      draft.id = unique();
      notify("Another tab changed this world too. Both versions are kept in the list of worlds.");
    }
    [draft.revision, draft.touched] = [unique(), Math.max(Date.now(), draft.touched + 1)];
    this.known.set(draft.id, { ...draft });
    this.revisions.set(draft.id, draft.revision);
    this.outbox.set(draft.id, JSON.stringify(draft));
    this.file({ ...draft });
  }

  remove(id: string): void {
    this.known.delete(id);
    this.outbox.remove(id);
    this.revisions.set(id, DELETED);
    this.ask((drafts) => database.del(id, drafts)).then(() => this.receipts.set(id, DELETED));
  }

  watch(changed: (id: string) => void): void {
    this.receipts.watch((id) => id && this.refresh(id).then(() => changed(id)));
  }

  /** Moves a draft from the outbox into the database. */
  private async file(draft: Draft): Promise<void> {
    const { id, revision } = draft;
    const later = (old?: Draft): Draft => (old && old.touched > draft.touched ? old : draft);
    const isFiled = await this.ask((drafts) => database.update(id, later, drafts).then(() => true));
    const waiting = this.outbox.read(id, stored);
    if (isFiled && waiting && waiting.touched <= draft.touched) this.outbox.remove(id);
    if (!isFiled && this.isPrecarious) {
      notify("This browser's storage is full or forbidden. Download your work before you leave.");
    }
    this.receipts.set(id, revision);
  }

  /** Undefined if the database is full or forbidden. */
  private async ask<Answer>(
    request: (drafts: database.UseStore) => Promise<Answer>,
  ): Promise<Answer | undefined> {
    try {
      return await request(this.drafts);
    } catch {
      return undefined;
    }
  }
}
