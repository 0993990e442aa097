// The studio: its top bar, and files that are dropped on it.

import { setTheme, stayAboveKeyboard } from "../appearance";
import { compile, Core } from "../core";
import { download, fileName, find, messageOf, notify, onChosen } from "../dom";
import type { Edition } from "../protocol";
import { Drafts } from "./drafts";
import { downloadFiles, dropped, picked, uploadsOf, type Chosen } from "./files";

async function reporting(act: () => unknown): Promise<void> {
  try {
    await act();
  } catch (error) {
    notify(messageOf(error));
  }
}

function offerSamples(drafts: Drafts, samples: Edition[]): void {
  const list = find<HTMLSelectElement>("#samples");
  list.append(new Option("New…"), ...samples.map((sample) => new Option(sample.name)));
  list.onchange = () => {
    const sample = samples[list.selectedIndex - 1];
    list.selectedIndex = 0;
    if (sample) drafts.begin(sample);
  };
}

function offerOpening(drafts: Drafts): void {
  const open = (choose: () => Promise<Chosen[]>): Promise<void> =>
    reporting(async () => {
      const uploads = await uploadsOf(await choose());
      const { editions, damaged } = await drafts.workspace.language.core.ask("open", uploads);
      drafts.add(editions);
      if (editions.length > 1) notify(`${editions.length} worlds were added to your list.`);
      if (damaged.length === 0) return;
      notify(
        `Some bytes of ${damaged.join(", ")} are not text, and show as �. Save as UTF-8 and open again.`,
      );
    });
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

async function publish({ workspace, title }: Drafts): Promise<void> {
  const player: string = JSON.parse(find("#player").textContent);
  const control = find<HTMLButtonElement>("#publish");
  control.disabled = true;
  try {
    download(
      `${fileName(title)}.html`,
      await workspace.askOnce((core) => core.ask("publish", { player })),
    );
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
  const drafts = new Drafts(module, samples[0] as Edition);
  offerSamples(drafts, samples);
  offerOpening(drafts);
  const save = (): void => {
    downloadFiles(drafts.workspace.edition, drafts.title);
    drafts.downloaded();
  };
  const actions: Record<string, () => unknown> = {
    "#discard": () => drafts.discard(),
    "#download": save,
    "#publish": () => publish(drafts),
    "#format": () => drafts.workspace.language.format(),
    "#rename": () => drafts.workspace.language.rename(),
  };
  for (const [control, act] of Object.entries(actions))
    find(control).onclick = () => reporting(act);
  addEventListener("keydown", (event) => {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    save();
  });
}

main().catch((error) => notify(`This browser cannot run the studio: ${messageOf(error)}`));
