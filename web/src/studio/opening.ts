// Files that are chosen or dropped: new worlds, what the open one lacks, or its cover.

import { button, element, find, notify, onChosen, reporting, retract } from "../dom";
import type { Edition, WorldFile } from "../protocol";
import type { Drafts } from "./drafts";
import { dropped, picked, uploadsOf, type Chosen } from "./files";
import type { Amend } from "./workspace";

/** `now` without the change from `before` to `after`. What was edited since stays. */
function without(now: Edition, before: Edition, after: Edition): Edition {
  const revert = (files: WorldFile[], old: WorldFile[], made: WorldFile[]): WorldFile[] =>
    files.flatMap((file) => {
      const isAsMade = made.some((it) => it.name === file.name && it.text === file.text);
      return isAsMade ? old.filter((it) => it.name === file.name) : [file];
    });
  return {
    ...now,
    files: revert(now.files, before.files, after.files),
    transcripts: revert(now.transcripts, before.transcripts, after.transcripts),
    pictures: now.pictures.flatMap((picture) => {
      const isAsMade = after.pictures.some(
        (it) => it.name === picture.name && it.base64 === picture.base64,
      );
      return isAsMade ? before.pictures.filter((it) => it.name === picture.name) : [picture];
    }),
    cover: now.cover?.base64 === after.cover?.base64 ? before.cover : now.cover,
  };
}

function offerUndo(sentence: string, amend: Amend, before: Edition, after: Edition): void {
  const undo = button("Undo", "quiet", () => {
    retract("open");
    amend(async (now) => without(now, before, after));
  });
  retract("open");
  notify(sentence, "open", undo);
}

export function openChosen(drafts: Drafts, choose: () => Promise<Chosen[]>): Promise<void> {
  const [amend, { title, workspace }] = [drafts.amender(), drafts];
  return reporting("open", async () => {
    const uploads = await uploadsOf(await choose());
    let completion: [Edition, Edition] | undefined;
    await amend(async (current) => {
      const opened = await workspace.language.core.ask("open", { uploads, current });
      const { editions, isCompletion, damaged, leftOut } = opened;
      if (editions.length > 1) notify(`${editions.length} worlds were added to your list.`);
      if (damaged.length > 0) {
        const names = damaged.join(", ");
        notify(`Some bytes of ${names} are not text, and show as �. Save as UTF-8 and open again.`);
      }
      if (leftOut.length > 0) {
        notify(`No one world owns ${leftOut.join(", ")}. Open the world, and then that alone.`);
      }
      if (!isCompletion) drafts.add(editions);
      completion = isCompletion && editions[0] ? [current, editions[0]] : undefined;
      return completion?.[1];
    });
    if (!completion) return;
    const isCover = completion[0].cover?.base64 !== completion[1].cover?.base64;
    const news = isCover ? `That is now the cover of "${title}".` : `That was added to "${title}".`;
    offerUndo(news, amend, ...completion);
  });
}

function removeCover(drafts: Drafts): Promise<void> {
  const amend = drafts.amender();
  return reporting("open", async () => {
    let change: [Edition, Edition] | undefined;
    await amend(async (now) => {
      change = [now, await drafts.workspace.language.core.ask("uncover", now)];
      return change[1];
    });
    if (change) offerUndo("The cover was removed.", amend, ...change);
  });
}

export function offerCover(drafts: Drafts): void {
  const dialog = find<HTMLDialogElement>("#cover");
  find("#open-cover").onclick = () => {
    const { cover } = drafts.workspace.edition;
    const picture = Object.assign(element("img", ""), { alt: "The cover" });
    // A browser tells a JPEG by its bytes.
    if (cover) picture.src = `data:image/png;base64,${cover.base64}`;
    find("#cover-view").replaceChildren(cover ? picture : "This world has no cover.");
    find("#remove-cover").hidden = !cover;
    dialog.showModal();
  };
  find("#choose-cover").onclick = () => (dialog.close(), find("#upload-cover").click());
  find("#remove-cover").onclick = () => (dialog.close(), removeCover(drafts));
  find("#close-cover").onclick = () => dialog.close();
  onChosen(find("#upload-cover"), (files) => openChosen(drafts, async () => picked(files)));
}

export function offerOpening(drafts: Drafts): void {
  const open = (choose: () => Promise<Chosen[]>): Promise<void> => openChosen(drafts, choose);
  for (const kind of ["", "-folder"]) {
    find(`#open${kind}`).onclick = () => find(`#upload${kind}`).click();
    onChosen(find(`#upload${kind}`), (files) => open(async () => picked(files)));
  }
  // Before the editor sees it, which would paste a file into the open one.
  const intercept = (event: DragEvent): void => {
    const transfer = event.dataTransfer;
    if (!transfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    document.body.classList.toggle("dropping", event.type === "dragover");
    if (event.type === "drop") open(() => dropped(transfer));
  };
  for (const type of ["dragover", "dragleave", "drop"] as const)
    addEventListener(type, intercept, true);
}
