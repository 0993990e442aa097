// The shapes of what the pages store. Anything may be in a browser's storage, so it is checked.

import * as v from "valibot";
import type { Edition, Turn, WorldFile } from "./protocol";

const file: v.GenericSchema<unknown, WorldFile> = v.object({
  name: v.string(),
  role: v.nullable(v.picklist(["rooms", "table", "objects", "synonyms"])),
  text: v.string(),
  original: v.optional(v.string()),
});

const picture = v.object({ name: v.string(), base64: v.string() });

export const edition: v.GenericSchema<unknown, Edition> = v.object({
  name: v.string(),
  files: v.pipe(v.array(file), v.nonEmpty()),
  transcripts: v.optional(v.array(file), []),
  goals: v.array(v.string()),
  seed: v.nullable(v.string()),
  forfeit: v.boolean(),
  cover: v.optional(picture),
  pictures: v.optional(v.array(picture), []),
});

const advice = v.object({
  hints: v.array(v.string()),
  doomed: v.boolean(),
  rewound: v.optional(v.number()),
});
const saves = v.record(v.string(), v.string());

const step = v.union([
  v.object({ type: v.object({ line: v.string(), saves, advice: v.optional(advice) }) }),
  v.object({ load: v.object({ name: v.string(), text: v.string() }) }),
]);

const tone = v.picklist(["description", "prose", "title", "room-name", "object", "note", "ending"]);

const figure = v.object({
  name: v.string(),
  format: v.string(),
  width: v.number(),
  height: v.number(),
});
const run = v.object({
  text: v.string(),
  isEmphatic: v.boolean(),
  isStrong: v.boolean(),
  picture: v.nullable(figure),
});

/** Now and then a turn has the save that follows it, from which a long game is resumed. */
export type KeptTurn = Turn & { save?: string };

const turn: v.GenericSchema<unknown, KeptTurn> = v.object({
  save: v.optional(v.string()),
  prompt: v.nullable(v.string()),
  step: v.nullable(step),
  passages: v.array(
    v.object({ tone, text: v.string(), isDrawing: v.boolean(), runs: v.optional(v.array(run)) }),
  ),
});

/** Enough to come back to a game, even if its world has changed since. */
export const bookmark = v.object({
  seed: v.fallback(v.string(), "0"),
  // The save alone keeps the place.
  turns: v.fallback(v.array(turn), []),
  save: v.string(),
  roomId: v.fallback(v.string(), ""),
  /** Names the latest moves, so that a tab can tell whether another has written over its own. */
  moves: v.optional(v.array(v.string())),
});
export type Bookmark = v.InferOutput<typeof bookmark>;
