// The studio: its top bar.

import { setTheme, stayAboveKeyboard } from "../appearance";
import { compile, Core } from "../core";
import { download, fileName, find, messageOf, notify, reporting } from "../dom";
import type { Sample } from "../protocol";
import { DraftStore } from "./draft-store";
import { Drafts } from "./drafts";
import { offerFileList } from "./file-list";
import { downloadZip } from "./files";
import { Manual } from "./manual";
import { offerCover, offerOpening, openChosen } from "./opening";
import { offerSamples } from "./samples";
import { offerTour } from "./tour";
import { showPane } from "./workspace";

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
  const store = await DraftStore.open();
  const drafts: Drafts = new Drafts(module, store, (samples[0] as Sample).edition, explain);
  offerTour(showPane);
  offerSamples(samples, (edition) => drafts.begin(edition));
  offerOpening(drafts);
  offerCover(drafts);
  offerFileList(drafts);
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
