// An edit of several files is undone and redone in all of them, though each has its own history.

import { invertedEffects, isolateHistory, redo, undo } from "@codemirror/commands";
import { StateEffect } from "@codemirror/state";
import type { EditorState, Transaction, TransactionSpec } from "@codemirror/state";

/** The files that one edit changed. Its identity tells that edit from any other. */
type Link = readonly number[];

const linked = StateEffect.define<Link>();

export const linkedHistory = invertedEffects.of(({ effects }) =>
  effects.filter((it) => it.is(linked)),
);

/** To go with the changes to each of the files. */
export function linking(files: Link): TransactionSpec {
  return { effects: linked.of(files), annotations: isolateHistory.of("full") };
}

function linkIn({ effects }: Transaction): Link | undefined {
  return effects.find((it) => it.is(linked))?.value;
}

/** The files of the edit that this undoes or redoes, if it is linked. */
export function filesToFollow(leader: Transaction): Link {
  return ((leader.isUserEvent("undo") || leader.isUserEvent("redo")) && linkIn(leader)) || [];
}

/** The same step in another file. Undefined if that has been edited since. */
export function following(leader: Transaction, state: EditorState): Transaction | undefined {
  let step: Transaction | undefined;
  (leader.isUserEvent("undo") ? undo : redo)({ state, dispatch: (it) => (step = it) });
  return step && linkIn(step) === linkIn(leader) ? step : undefined;
}
