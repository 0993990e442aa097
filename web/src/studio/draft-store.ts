// The author's worlds in the browser's storage. No draft ever overwrites other work.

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

export class DraftStore {
  private readonly storage = new PrefixedStorage("advc/studio/draft/", () =>
    notify("This browser's storage is full or forbidden. Download your work before you leave."),
  );

  get isPrecarious(): boolean {
    return this.storage.isPrecarious;
  }

  /** The latest first. */
  all(): Draft[] {
    const drafts = this.storage.keys().flatMap((id) => this.read(id) ?? []);
    return drafts.sort((a, b) => b.touched - a.touched);
  }

  read(id: string): Draft | undefined {
    return this.storage.read(id, stored);
  }

  /** If another tab wrote first, this becomes a draft of its own. */
  write(draft: Draft): void {
    const theirs = this.read(draft.id);
    if (theirs && theirs.revision !== draft.revision) {
      draft.id = unique();
      notify("Another tab changed this world too. Both versions are kept in the list of worlds.");
    }
    [draft.revision, draft.touched] = [unique(), Date.now()];
    this.storage.set(draft.id, JSON.stringify(draft));
  }

  remove(draft: Draft): void {
    this.storage.remove(draft.id);
  }

  watch(changed: (id: string) => void): void {
    this.storage.watch(changed);
  }
}
