// The studio loses nothing: not to a late answer, a stray key or a full storage.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { crc32, deflateSync } from "node:zlib";
import { advc, folder, go, lagging, press, say, shows, visit } from "./harness";
import { append, begin, open, openWell, studio, text, verdict, WELL, write } from "./studio";

/** A black square, padded to about so many bytes. */
function png(bytes: number): Buffer {
  const number = (it: number): Buffer => Buffer.from(it.toString(16).padStart(8, "0"), "hex");
  const chunk = (kind: string, data: Buffer): Buffer => {
    const body = Buffer.concat([Buffer.from(kind), data]);
    return Buffer.concat([number(data.length), body, number(crc32(body))]);
  };
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    chunk("IHDR", Buffer.from("000000c8000000c80800000000", "hex")),
    chunk("paDd", Buffer.alloc(bytes)),
    chunk("IDAT", deflateSync(Buffer.alloc(201 * 200))),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}

test("a late cover goes to the world that asked, and spares what was typed", async (t) => {
  const page = await visit(t, studio, { before: lagging(400) });
  await openWell(page);
  await open(page, { "art.png": png(0) });
  await append(page, "# mine");
  await begin(page, "cloak");
  await shows(page.locator(".notice"), 'cover of "Well"');
  assert.match(await text(page), /Cloak of Darkness/);
  await page.selectOption("#drafts", { label: "Well" });
  assert.match(await text(page), /cover: +cover.png[^]*# mine/);
});

test("a late Keep goes to the world that asked", async (t) => {
  const page = await visit(t, studio, { before: lagging(400) });
  await openWell(page);
  await say(page, "north");
  await press(page, "Keep");
  await begin(page, "blank");
  await verdict(page, "Winnable");
  assert.equal(await page.locator("#transcripts details").count(), 0);
  await page.selectOption("#drafts", { label: "Well" });
  await shows(page.locator("#transcripts"), "played-1.transcript passes");
});

test("large covers leave room for edits, and a cover is shown and removed", async (t) => {
  const page = await visit(t, studio);
  for (const title of ["Abbey", "Barn", "Crypt"]) {
    await open(page, { "rooms.txt": WELL.replace("Well", title) });
    await shows(page.locator("#log h1"), title);
    await open(page, { "art.png": png(1_600_000) });
    await shows(page.locator(".notice"), `cover of "${title}"`);
  }
  await append(page, "# mine");
  assert.match(await text(await go(page, studio)), /# mine/);
  await press(page, "Cover");
  await page.waitForFunction("document.querySelector('#cover img').naturalWidth === 200");
  await press(page, "Remove the cover");
  await shows(page.locator(".notice"), "removed");
  assert.doesNotMatch(await text(page), /cover/);
  await press(page, "Undo");
  await shows(page.locator(".cm-line"), "cover.png");
  await verdict(page, "a player can get stuck");
});

test("the drafts of a released studio are carried over", async (t) => {
  const page = await visit(t, studio);
  const files = [{ name: "rooms.txt", role: "rooms", text: WELL }];
  const edition = { name: "old", files, goals: [], seed: null, forfeit: false };
  const draft = { id: "1-2", title: "Well", edition, isOnDisk: false, revision: "3-4", touched: 5 };
  await page.evaluate(
    (it) => localStorage.setItem("advc/studio/draft/1-2", it),
    JSON.stringify(draft),
  );
  await go(page, studio);
  await page.waitForFunction(() => !localStorage.getItem("advc/studio/draft/1-2"));
  await (await go(page, studio)).selectOption("#drafts", { label: "Well" });
  assert.match(await text(page), /A well/);
});

test("what is typed after a click on a reply goes to the game", async (t) => {
  const page = await visit(t, studio);
  await openWell(page);
  await say(page, "down");
  await page.locator("#log .traced").last().click();
  await page.keyboard.type("look");
  assert.equal(await page.locator("#command").inputValue(), "look");
  assert.doesNotMatch(await text(page), /look/);
});

test("another world's objects are not merged, and a merge can be undone", async (t) => {
  const page = await visit(t, studio);
  await openWell(page);
  await open(page, { "objects.txt": "CUP\na cup\nYard\n" });
  await shows(page.locator("#log"), "a cup");
  await press(page, "Undo");
  await page.locator("#log", { hasNotText: "a cup" }).waitFor();
  for (const [name, place] of [
    ["SmallObjects.txt", "Yard"],
    ["objects.txt", "3"],
  ] as const) {
    await page.selectOption("#drafts", { label: "Well" });
    await shows(page.locator("#log h1"), "Well");
    await open(page, { [name]: `CUP\na cup\n${place}\n` });
    await shows(page.locator("#stale"), "Not playable");
  }
  assert.equal(await page.locator("#drafts option").count(), 3);
});

test("a transcript comes with its world, and turns the headline when it differs", async (t) => {
  const page = await visit(t, studio);
  const rooms = `${WELL}UP: Yard\n`;
  const transcript = advc(["play", folder({ "rooms.txt": rooms })], "down\n");
  await open(page, { "rooms.txt": rooms, "a.transcript": transcript });
  await shows(page.locator("#transcripts"), "a.transcript passes");
  await write(page, rooms.replace("Wet.", "Dry."));
  await verdict(page, "1 transcript differs");
  assert.equal(await page.locator("#proof").getAttribute("class"), "warning");
});

test("a published page and a release open as their world", async (t) => {
  const page = await visit(t, studio);
  const world = folder({ "rooms.txt": WELL.replace("\n", "\ncover: a.png\n"), "a.png": png(0) });
  for (const name of ["game.html", "game.zip"]) {
    advc(["publish", world, "-o", join(world, name)]);
    await begin(page, "cloak");
    await open(page, { [name]: readFileSync(join(world, name)) });
    await shows(page.locator("#log h1"), "Well");
    await verdict(page, "a player can get stuck");
    assert.doesNotMatch(await page.locator("#findings").innerText(), /cover/);
  }
  await open(page, { "other.html": "<p>Hello" });
  await shows(page.locator(".notice"), "no game that advc published");
});

test("after a jump, a typed RESTART lets Keep work; a tablet shows what is at risk", async (t) => {
  const page = await visit(t, studio);
  await openWell(page);
  await say(page, "/jump Pit", "restart", "north");
  await press(page, "Keep");
  await shows(page.locator("#transcripts"), "played-1.transcript passes");
  await page.setViewportSize({ width: 768, height: 1024 });
  assert.equal(await page.locator("#kept").innerText(), "Not downloaded");
  assert.ok(await page.locator("#kept").evaluate((it) => it.scrollWidth <= it.clientWidth));
});
