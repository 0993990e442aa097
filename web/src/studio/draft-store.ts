// The author's worlds in the browser's storage. No draft ever overwrites other work.

import { notify } from "../dom";
import type { Edition } from "../protocol";
import { attempt, PrefixedStorage } from "../storage";

export interface Draft {
  id: string;
  title: string;
  edition: Edition;
  /** No change has been made since it was opened or downloaded. */
  isOnDisk: boolean;
  /** New at each write, so that a tab can tell whether another one wrote since. */
  revision: string;
  touched: number;
}

/** In the storage of one tab, so that each reloads into its own world. */
const CURRENT = "advc/studio/current";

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
    const draft = this.storage.read<Draft>(id);
    return Array.isArray(draft?.edition?.files) ? draft : undefined;
  }

  lastUsed(): Draft | undefined {
    return this.read(attempt(() => sessionStorage.getItem(CURRENT)) ?? "") ?? this.all()[0];
  }

  use(draft: Draft): void {
    attempt(() => sessionStorage.setItem(CURRENT, draft.id));
  }

  /** If another tab wrote first, this becomes a draft of its own. */
  write(draft: Draft): void {
    const stored = this.read(draft.id);
    if (stored && stored.revision !== draft.revision) {
      draft.id = unique();
      this.use(draft);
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
