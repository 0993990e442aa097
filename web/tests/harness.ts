// A real Chromium, and pages made by the advc that `cargo build` leaves.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, type TestContext } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium, type BrowserContextOptions, type Locator, type Page } from "playwright-core";

const ROOT = join(import.meta.dirname, "..", "..");
export const WORLDS = join(ROOT, "worlds");
export const SCRATCH = mkdtempSync(join(tmpdir(), "advc-"));

const onPath = (process.env.PATH ?? "").split(delimiter).map((it) => join(it, "chromium"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? onPath.find(existsSync),
});

after(async () => {
  await browser.close();
  rmSync(SCRATCH, { recursive: true });
});

export function advc(args: string[], input = ""): string {
  const env = { ...process.env, XDG_DATA_HOME: SCRATCH };
  return execFileSync(join(ROOT, "target", "debug", "advc"), args, {
    input,
    env,
    encoding: "utf8",
  });
}

export function folder(files: Record<string, string | Uint8Array>): string {
  const made = mkdtempSync(join(SCRATCH, "world-"));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(made, name), content);
  return made;
}

export function publish(world: string, file = join(folder({}), "game.html")): string {
  advc(["publish", world, "--seed", "0", "-o", file]);
  return file;
}

/** With `LAG=400` the core answers that many milliseconds late, which fails a test that does not wait. */
export const lagging = (milliseconds: number): string => `{
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (message) {
    setTimeout(() => post.call(this, message), ${milliseconds});
  };
}`;

/** A page of a new visitor. The test fails if it throws, or asks the network for anything. */
export async function visit(
  test: TestContext,
  file: string,
  options: BrowserContextOptions & { before?: string; allows?: RegExp } = {},
): Promise<Page> {
  const context = await browser.newContext({ viewport: { width: 1400, height: 900 }, ...options });
  const faults: string[] = [];
  context.setDefaultTimeout(Number(process.env.PATIENCE ?? 120_000));
  context.on("weberror", (error) => faults.push(error.error().message));
  context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  context.on("request", (it) => /^(file|blob|data):/.test(it.url()) || faults.push(it.url()));
  if (process.env.LAG) await context.addInitScript(lagging(Number(process.env.LAG)));
  if (options.before) await context.addInitScript(options.before);
  test.after(async () => {
    await context.close();
    assert.deepEqual(
      faults.filter((it) => !options.allows?.test(it)),
      [],
    );
  });
  return go(await context.newPage(), file);
}

export async function go(page: Page, file: string): Promise<Page> {
  await page.goto(pathToFileURL(file).href);
  await page.locator("#log .turn").first().waitFor({ state: "attached" });
  return page;
}

/** Does something, and returns the turn that it adds to the transcript. */
export async function answered(page: Page, act: () => Promise<unknown>): Promise<string> {
  const next = page.locator("#log .turn").nth(await page.locator("#log .turn").count());
  await act();
  return next.innerText();
}

export async function say(page: Page, ...lines: string[]): Promise<string> {
  let answer = "";
  for (const line of lines) {
    await page.locator("#command").fill(line);
    answer = await answered(page, () => page.keyboard.press("Enter"));
  }
  return answer;
}

export async function shows(where: Locator, text: string | RegExp): Promise<void> {
  await where.filter({ hasText: text }).first().waitFor();
}

export async function press(page: Page, name: string): Promise<void> {
  await page.getByRole("button", { name, exact: true }).first().click();
}

export async function restart(page: Page): Promise<void> {
  await press(page, "Restart");
  await answered(page, () => press(page, "Start again"));
}

/** Taps each chip in turn, slowly enough to be no double tap. Returns the answer to the last. */
export async function tap(page: Page, ...names: string[]): Promise<string> {
  return answered(page, async () => {
    for (const name of names) {
      await page.waitForTimeout(320);
      await page.locator("#chips").getByRole("button", { name, exact: true }).first().tap();
    }
  });
}

export async function downloaded(page: Page, control: string): Promise<[string, Buffer]> {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, control)]);
  return [download.suggestedFilename(), readFileSync(await download.path())];
}

export const FORBIDDEN_STORAGE = `for (const name of ["localStorage", "sessionStorage", "indexedDB"])
  Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } });`;

export const FULL_STORAGE = `Storage.prototype.setItem = () => {
  throw new DOMException("", "QuotaExceededError"); };`;
