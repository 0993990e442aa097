// What a page may ask the core, and the answers. The types come from src/browser in the crate.

import type * as Core from "./protocol.generated";

export type * from "./protocol.generated";

export type Saves = Record<string, string>;
export type Styled = Core.Marks["styles"][number][number];

/** The members of a union of objects with one key each, by that key. */
type ByKind<Tagged> = {
  [Member in Tagged as keyof Member]: Member[keyof Member];
};

export interface Requests {
  player: ByKind<Core.PlayerRequest>;
  studio: ByKind<Core.StudioRequest>;
}

export interface Answers {
  player: ByKind<Core.PlayerAnswer>;
  studio: ByKind<Core.StudioAnswer>;
}

export type Service = keyof Requests;

/** What a worker posts back. After a crash it has forgotten everything. */
export type Reply =
  | { ok: Record<string, unknown> }
  | { error: string }
  | { crash: string }
  | { progress: Core.Finding[] };
