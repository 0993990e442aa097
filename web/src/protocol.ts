// What a page may ask the core, and the answers. The other side is src/browser in the crate.

export interface WorldFile {
  name: string;
  /** Null for help.txt. */
  role: "rooms" | "table" | "objects" | "synonyms" | null;
  text: string;
}

export interface Edition {
  name: string;
  files: WorldFile[];
  transcripts?: WorldFile[];
  goals: string[];
  seed: string | null;
  forfeit: boolean;
}

export type Saves = Record<string, string>;
export type Step =
  { type: { line: string; saves: Saves } } | { load: { name: string; text: string } };

export interface Passage {
  tone: "description" | "prose" | "title" | "room-name" | "object" | "note" | "ending";
  text: string;
  isDrawing: boolean;
}

export interface Turn {
  prompt: string | null;
  step: Step | null;
  passages: Passage[];
}

export interface Thing {
  name: string;
  isHeld: boolean;
}

/** What can be tapped, beside the exits and the things that are listed. */
export interface Taps {
  scenery: string[];
  verbs: string[];
  phrases: string[];
  blockedExits: string[];
  answers: string[];
  canWait: boolean;
}

export interface Scene {
  title: string;
  opening: string;
  room: string | null;
  roomId: string;
  score: [now: number, most: number] | null;
  /** The prompt, if it asks for something other than a command. */
  question: string | null;
  hasEnded: boolean;
  exits: string[];
  things: Thing[];
  taps: Taps;
  words: string[];
  save: string;
}

export interface Outcome {
  turn: Turn;
  written: Saves;
  hasLeft: boolean;
}

export interface PlayerRequests {
  start: [{ edition: Edition; journal: Step[] }, { turns: Turn[]; scene: Scene }];
  step: [Step, { outcome: Outcome; scene: Scene }];
  map: [null, string];
}

export interface Cursor {
  file: number;
  at: number;
}

export interface Place {
  file: number;
  from: number;
  to: number;
}

export interface Edit extends Place {
  insert: string;
}

export interface Finding {
  place: Place;
  code: string;
  severity: "error" | "warning";
  message: string;
  /** Why it is so, and the way out. */
  reasons: string[];
  inFull: string;
  commands: string[] | null;
  isSubsumed: boolean;
  fixes: { title: string; edit: Edit }[];
}

export interface Proof {
  verdict: "winnable" | "unwinnable" | "undecided" | "no-goal";
  traps: "none" | "found" | "undecided" | null;
  isSafe: boolean;
  hasEveryTrap: boolean;
  countsDrops: boolean;
  hasCarryLimit: boolean;
  endings: [id: string, name: string | null][];
  findings: Finding[];
}

export type Styled = [from: number, to: number, style: string];

export interface Upload {
  folder: string;
  name: string;
  bytes: number[];
}

export interface Drawing {
  svg: string;
  rooms: [id: string, place: Place][];
}

export interface StudioRequests {
  samples: [null, Edition[]];
  open: [Upload[], { editions: Edition[]; damaged: string[] }];
  /** The answer is its title. The requests below are about the edition that was last read. */
  read: [Edition, string];
  marks: [null, { styles: Styled[][]; findings: Finding[] }];
  complete: [Cursor, { from: number; offers: [name: string, detail: string][] } | null];
  describe: [Cursor, { place: Place; text: string; declaration: Place } | null];
  rename: [{ cursor: Cursor; name: string }, Edit[]];
  format: [null, Edit[]];
  prove: [{ drops: boolean }, Proof];
  draw: [null, Drawing];
  solve: [null, string[]];
  publish: [{ player: string }, string];
}

export interface Services {
  player: PlayerRequests;
  studio: StudioRequests;
}

/** What a worker posts back. After a crash it has forgotten everything. */
export type Reply =
  { ok: unknown } | { error: string } | { crash: string } | { progress: Finding[] };
