// The world's transcripts, and how each fares after the last edit.

import { agrees, button, element, find } from "../dom";
import type { Retest } from "../protocol";

export interface TranscriptActions {
  /** Without a text, it is deleted. */
  replace(name: string, text?: string): void;
  play(commands: string[]): void;
}

export function showTranscripts(results: Retest[], actions: TranscriptActions): void {
  const row = ({ name, difference, now, commands }: Retest): HTMLElement => {
    const discard = async (): Promise<void> => {
      if (await agrees(`Delete the transcript ${name}?`, "Delete it")) actions.replace(name);
    };
    const controls = [
      button("Replay", "quiet", () => actions.play(commands)),
      button("Remove", "quiet", discard),
    ];
    if (difference && now) {
      controls.unshift(button("Accept the new answers", "quiet", () => actions.replace(name, now)));
    }
    const summary = element("summary", "", `${name} ${difference ? "differs" : "passes"}`);
    const shown = difference ? [element("pre", "", difference)] : [];
    return element("details", difference ? "warning" : "good", summary, ...shown, ...controls);
  };
  find("#transcripts").replaceChildren(...results.map(row));
}
