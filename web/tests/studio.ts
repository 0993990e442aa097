// The studio, and what an author does in it.

import { join } from "node:path";
import type { Page } from "playwright-core";
import { advc, press, SCRATCH, shows } from "./harness";

export const studio = join(SCRATCH, "studio.html");
advc(["studio", "-o", studio]);

export const SAFE = "Winnable, and nobody can get stuck";
export const WELL = `[story]\ntitle: Well\n\nYard\nYard\nA well.\n-----\nDOWN: Pit\nNORTH: WIN\n\nPit\nPit\nWet.\n-----\n`;

export const verdict = (page: Page, words: string | RegExp): Promise<void> =>
  shows(page.locator("#proof[aria-busy=false] #verdict"), words);
export const text = (page: Page): Promise<string> => page.locator(".cm-content").innerText();

export async function write(page: Page, rooms: string): Promise<void> {
  await page.locator(".cm-content").press("ControlOrMeta+a");
  await page.keyboard.insertText(rooms);
}

export async function append(page: Page, typed: string): Promise<void> {
  await page.locator(".cm-content").press("ControlOrMeta+End");
  await page.keyboard.type(typed);
}

export async function open(page: Page, files: Record<string, string | Uint8Array>): Promise<void> {
  const chosen = Object.entries(files).map(([name, it]) => ({
    name,
    mimeType: "text/plain",
    buffer: Buffer.from(it),
  }));
  await page.setInputFiles("#upload", chosen);
}

export async function openWell(page: Page, lines = ""): Promise<void> {
  await open(page, { "rooms.txt": WELL + lines });
  await shows(page.locator("#log h1"), "Well");
}

export async function begin(page: Page, sample: string): Promise<void> {
  for (const control of ["New…", sample]) await press(page, control);
}
