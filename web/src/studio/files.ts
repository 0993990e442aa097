// Files on their way into the studio, and out of it.

import { strToU8, unzipSync, zipSync } from "fflate";
import { attempt } from "../storage";
import { download } from "../dom";
import type { Download, Upload } from "../protocol";

export interface Chosen {
  path: string;
  file: File;
}

/** Of all the text that is opened at once. */
const MOST_BYTES = 16 << 20;
/** Pictures and pages past this are passed over, since a folder may hold many besides the story's own. */
const MOST_PICTURE_BYTES = 34 << 20;
const MOST_ENTRIES = 20_000;

const mayBeWorld = (path: string): boolean => /\.(txt|dat|transcript)$/i.test(path);
const isPictureOrPage = (path: string): boolean => /\.(png|jpe?g|webp|html?)$/i.test(path);
const isZip = (path: string): boolean => /\.zip$/i.test(path);

/** A Mac writes names in UTF-8 without saying so, and they are then read as Latin-1. */
function nameInZip(read: string): string {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  const isLatin = [...read].every((letter) => letter <= "\xff");
  return (isLatin && attempt(() => decoder.decode(strToU8(read, true)))) || read;
}

export async function uploadsOf(chosen: Chosen[]): Promise<Upload[]> {
  const uploads: Upload[] = [];
  let total = 0;
  const admit = (size: number): true => {
    if ((total += size) <= MOST_BYTES) return true;
    throw new Error(`The studio opens at most ${MOST_BYTES >> 20} MB at once.`);
  };
  let pictures = 0;
  const wants = (path: string, size: number): boolean => {
    if (!isPictureOrPage(path)) return (mayBeWorld(path) || isZip(path)) && admit(size);
    const fits = pictures + size <= MOST_PICTURE_BYTES;
    if (fits) pictures += size;
    return fits;
  };
  const add = (path: string, bytes: Uint8Array): void => {
    const folders = path.normalize().split(/[/\\]/);
    const name = folders.pop() ?? "";
    uploads.push({ folder: folders.join("/"), name, bytes: Array.from(bytes) });
  };
  for (const { path, file } of chosen) {
    if (!(chosen.length > 1 ? wants(path, file.size) : admit(file.size))) continue;
    const bytes = new Uint8Array(await file.arrayBuffer());
    if (!isZip(path)) {
      add(path, bytes);
      continue;
    }
    const inside = unzipSync(bytes, {
      filter: (it) => !isZip(it.name) && wants(it.name, it.originalSize),
    });
    for (const [name, it] of Object.entries(inside))
      add(`${path.slice(0, -4)}/${nameInZip(name)}`, it);
  }
  return uploads;
}

async function* walkEntry(entry: FileSystemEntry): AsyncGenerator<Chosen> {
  if (entry.isFile) {
    const file = await new Promise<File>((...ends) => (entry as FileSystemFileEntry).file(...ends));
    yield { path: entry.fullPath, file };
    return;
  }
  if (entry.name.startsWith(".")) return;
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  // A folder is read a batch at a time.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
    if (batch.length === 0) return;
    for (const inner of batch) yield* walkEntry(inner);
  }
}

async function* walkHandle(handle: FileSystemHandle, above = ""): AsyncGenerator<Chosen> {
  const path = `${above}/${handle.name}`;
  if (handle instanceof FileSystemFileHandle) yield { path, file: await handle.getFile() };
  if (!(handle instanceof FileSystemDirectoryHandle) || handle.name.startsWith(".")) return;
  for await (const inner of handle.values()) yield* walkHandle(inner, path);
}

type Item = DataTransferItem & { getAsFileSystemHandle?(): Promise<FileSystemHandle | null> };

export async function dropped(transfer: DataTransfer): Promise<Chosen[]> {
  // The items are emptied as soon as the drop event is over.
  const items: Item[] = [...transfer.items];
  const entries = items.flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return picked([...transfer.files]);
  // Only Chromium has handles, and its entries cannot be read by a page that lies on a disk.
  const handles = await Promise.all(items.map((item) => item.getAsFileSystemHandle?.()));
  const walks = handles.flatMap((handle) => (handle ? [walkHandle(handle)] : []));
  const chosen: Chosen[] = [];
  for (const walk of walks.length > 0 ? walks : entries.map(walkEntry)) {
    for await (const it of walk) {
      if (chosen.push(it) > MOST_ENTRIES) throw new Error("That folder holds too many files.");
    }
  }
  return chosen;
}

export function picked(files: File[]): Chosen[] {
  return files.map((file) => ({ path: file.webkitRelativePath || file.name, file }));
}

export function downloadZip(name: string, files: Download[], folder: string): void {
  const entries = files.map(({ path, bytes }) => [folder + path, Uint8Array.from(bytes)]);
  download(`${name}.zip`, new Uint8Array(zipSync(Object.fromEntries(entries))));
}
