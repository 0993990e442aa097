// The proof pane. Its headline claims no more than was proved.

import { button, element, find, worded } from "../dom";
import type { Finding, Fix, Place, Proof } from "../protocol";

export interface ProofActions {
  reveal(place: Place): void;
  /** Shows a place, and leaves the keyboard where it is. */
  point(place: Place): void;
  fix(fix: Fix): void;
  enact(finding: Finding): void;
  watchWin(): void;
  explain(code: string): void;
  chooseGoal(room: string): void;
}

/** Of a long route, only the end is listed. */
const COMMANDS_LISTED = 6;
const TRAPS = ["trap", "left-behind"];

const counted = (number: number, noun: string): string =>
  `${number} ${noun}${number === 1 ? "" : "s"}`;

function headline(proof: Proof): [tone: string, words: string] {
  const shown = proof.findings.filter((it) => !it.isSubsumed);
  const errors = shown.filter((it) => it.severity === "error").length;
  const toMend = errors > 0 ? `${counted(errors, "error")} to mend` : "";
  const tone = errors > 0 ? "error" : "warning";
  if (proof.verdict === "unwinnable") return ["error", "It cannot be won"];
  if (proof.verdict === "undecided") return [tone, toMend || "Undecided: too much to search"];
  if (proof.verdict === "no-goal") return toMend ? [tone, toMend] : ["", "No goal yet"];
  if (proof.conclusion) {
    const words = proof.conclusion.charAt(0).toUpperCase() + proof.conclusion.slice(1);
    return [proof.isSafe ? "good" : proof.traps === "found" ? tone : "", words];
  }
  if (proof.traps === "found") return [tone, "Winnable, but a player can get stuck"];
  if (proof.depth === "slight") return [tone, "Winnable, but hardly searched for traps"];
  return [tone, toMend ? `Winnable, with ${toMend}` : "Winnable"];
}

function sentence(className: string, text: string): HTMLElement {
  return element("p", className, ...worded(text));
}

function route(commands: string[]): HTMLElement {
  const skipped = Math.max(0, commands.length - COMMANDS_LISTED);
  const before = commands.slice(skipped, -1).map((it) => `${it} › `);
  const lead = skipped > 0 ? `${skipped} more › ` : "";
  return element("p", "route", lead, ...before, element("b", "", commands.at(-1) ?? ""));
}

export class ProofPane {
  private readonly pane = find("#proof");
  private verdict: [tone: string, words: string] = ["", ""];
  private differing = 0;

  constructor(private readonly actions: ProofActions) {}

  get isStale(): boolean {
    return this.pane.getAttribute("aria-busy") === "true";
  }

  expire(): void {
    this.pane.setAttribute("aria-busy", "true");
  }

  /** For a proof that takes long enough to be misread as done. */
  wait(findings: Finding[]): void {
    this.say("", "Proving…", [], findings);
  }

  fail(why: string, others: Node[] = []): void {
    this.say("error", "Nothing is proved", [sentence("", why), ...others], []);
  }

  show(proof: Proof, goals: string[]): void {
    const particulars: HTMLElement[] = [];
    const remark = (text: string): unknown => particulars.push(element("p", "help", text));
    if (proof.verdict === "winnable") {
      particulars.push(element("p", "", button("▶ Watch it being won", "", this.actions.watchWin)));
      if (proof.traps === "found" && !proof.findings.some((it) => TRAPS.includes(it.code))) {
        remark("Its traps are allowed by a comment, or follow from a fault below.");
      }
      if (proof.depth !== "complete") {
        remark(
          proof.traps === "found"
            ? "Further traps are undecided."
            : "That is no proof: see what is in doubt, below.",
        );
      }
    }
    if (proof.verdict === "no-goal")
      remark("The proof needs a line that leads to WIN, or an ending that wins.");
    if (goals.length > 0 || (proof.verdict === "no-goal" && proof.endings.length > 0)) {
      particulars.push(this.goalPicker(proof, goals[0] ?? ""));
    }
    this.say(...headline(proof), particulars, proof.findings);
  }

  /** So many transcripts no longer play as they were kept. */
  mention(differing: number): void {
    this.differing = differing;
    this.announce();
  }

  private announce(): void {
    const [[tone, verdict], count] = [this.verdict, this.differing];
    const also = `; ${counted(count, "transcript")} ${count === 1 ? "differs" : "differ"}`;
    const words = count > 0 && !verdict.endsWith("…") ? verdict + also : verdict;
    this.pane.className = count > 0 && tone === "good" ? "warning" : tone;
    // The same verdict is not read aloud again after each edit.
    if (find("#verdict").textContent !== words) find("#verdict").textContent = words;
  }

  private say(tone: string, words: string, particulars: Node[], findings: Finding[]): void {
    this.verdict = [tone, words];
    this.announce();
    this.pane.setAttribute("aria-busy", "false");
    find("#particulars").replaceChildren(...particulars);
    const rank = (it: Finding): number => (it.severity === "error" ? 0 : it.commands ? 1 : 2);
    const shown = findings.filter((it) => !it.isSubsumed).sort((a, b) => rank(a) - rank(b));
    find("#findings").replaceChildren(...shown.map((it) => this.card(it)));
  }

  private goalPicker({ endings }: Proof, goal: string): HTMLElement {
    const rooms = new Map([[goal, goal], ["", "none"], ...endings]);
    const options = [...rooms].map(([id, name]) => new Option(name ?? id, id, false, id === goal));
    const picker = element("select", "", ...options);
    picker.onchange = () => this.actions.chooseGoal(picker.value);
    return element("p", "", element("label", "", "The ending that wins: ", picker));
  }

  private card(finding: Finding): HTMLElement {
    const { severity, code, message, reasons, commands, fixes, place } = finding;
    const card = element("li", severity, element("div", "code", code), sentence("", message));
    card.append(...reasons.map((reason) => sentence("help", reason)));
    if (commands?.length) card.append(route(commands));

    // Its click is the card's.
    card.append(button(commands ? "▶ Play into it" : "Show", "", () => undefined));
    card.onclick = () => {
      if (!commands) return this.actions.reveal(place);
      this.actions.point(place);
      this.actions.enact(finding);
    };
    const mend = (fix: Fix): HTMLElement =>
      button(fix.title.replaceAll("`", ""), "", () => this.isStale || this.actions.fix(fix));
    const explain = button("Explain", "quiet", () => this.actions.explain(code));
    for (const control of [...fixes.map(mend), explain]) {
      // The card would select the place where the fault was, which may be other text by then.
      control.addEventListener("click", (event) => event.stopPropagation());
      card.append(control);
    }
    return card;
  }
}
