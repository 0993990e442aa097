// Where one tab is, so that a reload comes back there.

import * as v from "valibot";
import { bookmark, edition } from "../schemas";
import { attempt } from "../storage";

const KEY = "advc/studio/whereabouts";

const whereabouts = v.object({
  draft: v.string(),
  /** A sample that has not been changed is stored nowhere else. */
  sample: v.optional(edition),
  cursor: v.object({ file: v.number(), at: v.number() }),
  bookmark: v.optional(bookmark),
});

export type Whereabouts = v.InferOutput<typeof whereabouts>;

export function readWhereabouts(): Whereabouts | undefined {
  return attempt(() => v.parse(whereabouts, JSON.parse(sessionStorage.getItem(KEY) ?? "")));
}

export function keepWhereabouts(now: Whereabouts): void {
  attempt(() => sessionStorage.setItem(KEY, JSON.stringify(now)));
}
