// Written from src/browser by `ADVC_BLESS=1 cargo test --lib protocol`.

export type Advice = { hints: string[], 
/**
 * Mercy spoke.
 */
doomed: boolean, 
/**
 * How many steps REWIND went back.
 */
rewound?: number, };

export type Completion = { from: number, 
/**
 * Each name, and what it is.
 */
offers: Array<[string, string]>, };

export type Cursor = { file: number, at: number, };

export type Depth = "complete" | "thorough" | "slight";

export type Description = { place: Place, text: string, 
/**
 * None for a word of the language.
 */
declaration: Place | null, };

export type Download = { path: string, bytes: Array<number>, };

export type Drawing = { svg: string, 
/**
 * Where the text of each room stands, by the id that the picture gives it.
 */
rooms: Array<[string, Place]>, };

export type Edit = { insert: string, file: number, from: number, to: number, };

export type Edition = { name: string, 
/**
 * The rooms come first, and the help last.
 */
files: Array<WorldFile>, 
/**
 * The texts of its transcripts. A published page has only one, which wins.
 */
transcripts: Array<WorldFile>, goals: Array<string>, 
/**
 * In digits, since JavaScript's numbers are too small.
 */
seed: string | null, forfeit: boolean, cover?: Picture, 
/**
 * Those of the texts, by their paths.
 */
pictures: Array<Picture>, };

export type Figure = { name: string, format: string, width: number, height: number, };

export type Finding = { place: Place, code: string, severity: Severity, message: string, 
/**
 * Why it is so, and the way out.
 */
reasons: Array<string>, inFull: string, commands: Array<string> | null, isSubsumed: boolean, fixes: Array<Fix>, };

export type Fix = { title: string, edit: Edit, 
/**
 * The part of the new text that the author is to write over.
 */
placeholder: string | null, };

export type Inspection = { rooms: Array<string>, flags: Array<[string, boolean]>, counters: Array<[string, number]>, things: Array<[string, string]>, };

export type Marks = { 
/**
 * For each file, from where to where each style holds.
 */
styles: Array<Array<[number, number, Style]>>, findings: Array<Finding>, };

export type Opened = { editions: Array<Edition>, 
/**
 * The one edition is the open world, with files that it lacked.
 */
isCompletion: boolean, 
/**
 * The files that hold bytes which are not text.
 */
damaged: Array<string>, 
/**
 * The transcripts that belong to no one world.
 */
leftOut: Array<string>, };

export type Origin = { 
/**
 * None for a reply of the game's own.
 */
row: Row | null, 
/**
 * Each line that was tried first, and the need that failed.
 */
heldBack: Array<[Row, string]>, };

export type Outcome = { turn: Turn, written: { [key in string]: string }, hasLeft: boolean, 
/**
 * The transcript, if the player has just asked for it.
 */
script: string | null, 
/**
 * What mercy would say, should a search in the background prove the game lost.
 */
doubt: string | null, };

export type Passage = { tone: Tone, text: string, isDrawing: boolean, 
/**
 * The text once more, if it has emphasis or pictures.
 */
runs?: Array<Run>, source?: Origin, };

export type Picture = { name: string, base64: string, };

export type Place = { file: number, from: number, to: number, };

export type PlayerAnswer = { "start": { turns: Array<Turn>, scene: Scene, } } | { "step": { outcome: Outcome, scene: Scene, } } | { "script": string | null } | { "map": string | null } | { "way": string | null } | { "lost": boolean } | { "preview": Preview | null } | { "compare": boolean };

export type PlayerRequest = { "start": { edition: Edition, journal: Array<Step>, 
/**
 * The author is playing.
 */
debug: boolean, } } | { "script": null } | { "step": Step } | { "map": null } | { "way": number } | { "lost": string } | { "preview": string } | { "compare": string };

export type Preview = { room: string | null, score: [number, number] | null, };

export type Proof = { verdict: Verdict, 
/**
 * Apart from those that are allowed.
 */
traps: Traps | null, isSafe: boolean, depth: Depth | null, 
/**
 * In the words of `advc check`, if some player is proved safe or a hunt was thorough.
 */
conclusion: string | null, 
/**
 * The id and the name of each room that ends the game.
 */
endings: Array<[string, string | null]>, findings: Array<Finding>, };

export type Refiling = { "add": { name: string, role: Role, } } | { "picture": { name: string, bytes: Array<number>, } } | { "rename": { name: string, to: string, } } | { "remove": { name: string, } };

export type Retest = { name: string, 
/**
 * None if it passes.
 */
difference: string | null, 
/**
 * What it would be if the new answers were accepted. None if that would lose commands.
 */
now: string | null, commands: Array<string>, };

export type Role = "rooms" | "table" | "objects" | "synonyms";

export type Row = { file: number, line: number, };

export type Run = { text: string, isEmphatic: boolean, isStrong: boolean, 
/**
 * The picture that the text stands for, which is one of the edition's.
 */
picture: Figure | null, };

export type Sample = { about: string, edition: Edition, };

export type Scene = { title: string, ifid: string | null, 
/**
 * The first room's description, by which an earlier release knew a game.
 */
opening: string, room: string | null, roomId: string, 
/**
 * Now, and at most.
 */
score: [number, number] | null, 
/**
 * The prompt, if it asks for something other than a command.
 */
question: string | null, hasEnded: boolean, exits: Array<string>, things: Array<Thing>, taps: Taps, words: Array<string>, save: string, 
/**
 * Only for an author.
 */
inspection: Inspection | null, };

export type Severity = "warning" | "error";

export type Step = { "type": { line: string, saves: { [key in string]: string }, advice?: Advice, } } | { "load": { name: string, text: string, } };

export type StudioAnswer = { "samples": Array<Sample> } | { "open": Opened } | { "download": Array<Download> } | { "uncover": Edition } | { "refile": Edition } | { "read": string } | { "marks": Marks } | { "complete": Completion | null } | { "describe": Description | null } | { "hover": Description | null } | { "rename": Array<Edit> } | { "format": Array<Edit> } | { "prove": Proof } | { "draw": Drawing } | { "solve": Array<string> } | { "test": Array<Retest> } | { "release": Array<Download> } | { "publish": string };

export type StudioRequest = { "samples": null } | { "open": { uploads: Array<Upload>, current: Edition, } } | { "download": Edition } | { "uncover": Edition } | { "refile": { edition: Edition, change: Refiling, } } | { "read": Edition } | { "marks": null } | { "complete": Cursor } | { "describe": Cursor } | { "hover": Cursor } | { "rename": { cursor: Cursor, name: string, } } | { "format": null } | { "prove": null } | { "draw": null } | { "solve": null } | { "test": null } | { "release": { player: string, } } | { "publish": { player: string, } };

export type Style = "comment" | "keyword" | "room" | "object" | "flag" | "counter" | "command" | "text" | "number" | "title" | "separator";

export type Taps = { 
/**
 * People and parts of the scene, which no list of objects names.
 */
scenery: Array<string>, verbs: Array<string>, 
/**
 * The story's other verbs: those of a family, and those that the player has read.
 */
moreVerbs: Array<string>, 
/**
 * Each person here, with the topics that TOPICS would list.
 */
topics: Array<[string, Array<string>]>, 
/**
 * Whole commands that no thing and verb make, and whose words the player has read.
 */
phrases: Array<string>, 
/**
 * The words of each command here that ends in a number.
 */
keypads: Array<string>, 
/**
 * Ways that the player knows of, and that are shut.
 */
blockedExits: Array<string>, 
/**
 * To the question that is open; or the command that a hint has named.
 */
answers: Array<string>, canWait: boolean, };

export type Thing = { name: string, isHeld: boolean, };

export type Tone = "description" | "prose" | "title" | "room-name" | "object" | "note" | "ending";

export type Traps = "none" | "found" | "undecided";

export type Turn = { prompt: string | null, 
/**
 * None for the opening, and for a save that could not be loaded.
 */
step: Step | null, passages: Array<Passage>, };

export type Upload = { folder: string, name: string, bytes: Array<number>, };

export type Verdict = "winnable" | "unwinnable" | "undecided" | "no-goal";

export type WorldFile = { name: string, 
/**
 * None for `help.txt`, and for a transcript.
 */
role: Role | null, text: string, 
/**
 * The bytes that it was opened from, a character for each, unless they were just its text.
 */
original?: string, };
