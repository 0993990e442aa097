// The studio: its top bar, and files that are dropped on it.

import { setTheme, stayAboveKeyboard } from "../appearance";
import { compile, Core } from "../core";
import { download, fileName, find, messageOf, notify, onChosen, retract } from "../dom";
import type { Sample } from "../protocol";
import { Drafts } from "./drafts";
import { downloadZip, dropped, picked, uploadsOf, type Chosen } from "./files";
import { Manual } from "./manual";
import { offerSamples } from "./samples";
import { offerTour } from "./tour";
import { showPane } from "./workspace";

/** What went wrong is said until the same thing is tried again. */
async function reporting(topic: string, act: () => unknown): Promise<void> {
  retract(topic);
  try {
    await act();
  } catch (error) {
    notify(messageOf(error), topic);
  }
}

function openChosen(drafts: Drafts, choose: () => Promise<Chosen[]>): Promise<void> {
  return reporting("open", async () => {
    const uploads = await uploadsOf(await choose());
    const { language, edition: current } = drafts.workspace;
    const { editions, isCompletion, damaged } = await language.core.ask("open", {
      uploads,
      current,
    });
    if (isCompletion && editions[0]) drafts.complete(editions[0]);
    else drafts.add(editions);
    if (editions.length > 1) notify(`${editions.length} worlds were added to your list.`);
    if (isCompletion && editions[0]?.cover?.base64 !== current.cover?.base64) {
      notify("That is now the cover, which the published page shows.", "open");
    }
    if (damaged.length === 0) return;
    notify(
      `Some bytes of ${damaged.join(", ")} are not text, and show as �. Save as UTF-8 and open again.`,
    );
  });
}

function offerOpening(drafts: Drafts): void {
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

async function publish({ workspace, title }: Drafts, kind: "publish" | "release"): Promise<void> {
  const player: string = JSON.parse(find("#player").textContent);
  const control = find<HTMLButtonElement>(`#${kind}`);
  control.disabled = true;
  try {
    const made = await workspace.askOnce((core) => core.ask(kind, { player }));
    if (typeof made === "string") download(`${fileName(title)}.html`, made);
    else downloadZip(`${fileName(title)}-release`, made, "");
  } finally {
    control.disabled = false;
  }
}

async function main(): Promise<void> {
  setTheme("auto");
  stayAboveKeyboard();
  const module = await compile();
  const librarian = new Core(module, "studio");
  const samples = await librarian.ask("samples", null);
  librarian.stop();
  const manual = new Manual((files) => openChosen(drafts, async () => files));
  const explain = (code: string): void => manual.show(`diagnostics.md#${code}-`);
  const drafts: Drafts = new Drafts(module, (samples[0] as Sample).edition, explain);
  offerTour(showPane);
  offerSamples(samples, (edition) => drafts.begin(edition));
  offerOpening(drafts);
  const save = async (): Promise<void> => {
    const { language, editor, edition } = drafts.workspace;
    const { version } = editor;
    const name = fileName(drafts.title);
    downloadZip(name, await language.core.ask("download", edition), `${name}/`);
    if (version === editor.version) drafts.downloaded();
  };
  const actions: Record<string, () => unknown> = {
    "#discard": () => drafts.discard(),
    "#download": save,
    "#publish": () => publish(drafts, "publish"),
    "#release": () => publish(drafts, "release"),
    "#format": () => drafts.workspace.language.format(),
    "#rename": () => drafts.workspace.language.rename(),
  };
  for (const [control, act] of Object.entries(actions))
    find(control).onclick = () => reporting(control, act);
  addEventListener("keydown", (event) => {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    reporting("#download", save);
  });
}

main().catch((error) => notify(`This browser cannot run the studio: ${messageOf(error)}`));
