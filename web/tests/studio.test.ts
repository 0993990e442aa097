import { strFromU8, unzipSync } from "fflate";
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { advc, downloaded, folder, FORBIDDEN_STORAGE, go, press, say } from "./harness";
import { shows, visit, WORLDS } from "./harness";
import { append, begin, openWell, SAFE, studio, text, verdict, WELL, write } from "./studio";

async function drop(page: Page, ...files: string[]): Promise<void> {
  const session = await page.context().newCDPSession(page);
  const where = { x: 200, y: 300, data: { items: [], files, dragOperationsMask: 1 } };
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await session.send("Input.dispatchDragEvent", { type, ...where });
  }
}

test("it starts with a sample, and proves each shipped world as the terminal does", async (t) => {
  const page = await visit(t, studio);
  await verdict(page, SAFE);
  await shows(page.locator(".is-room"), "Shed");
  for (const world of ["cloak", "primer", "mill", "lighthouse", "broken"]) {
    await begin(page, world);
    await verdict(page, /^(?!Proving)/);
    const checked = ["check", join(WORLDS, world)];
    const report: string = await (async () => advc(checked))().catch((failure) => failure.stdout);
    const headings = report.replaceAll("`", "").match(/(?<=^(error|warning)\[.*?\]: ).*/gm) ?? [];
    const ours = [...headings].sort();
    const messages = await page.locator("#findings .code + p").allTextContents();
    assert.deepEqual(messages.sort(), ours);
    assert.equal(
      (await page.locator("#verdict").innerText()) === SAFE,
      report.includes("nobody can get stuck"),
    );
  }
});

test("a click on a trap stands in it, and the game stays there while it is mended", async (t) => {
  const page = await visit(t, studio);
  await openWell(page, 'JUMP: "Too high."\n');
  await verdict(page, "a player can get stuck");
  await page.locator("#findings li", { hasText: "DOWN" }).first().click();
  await shows(page.locator("#log .aside"), "You are in the trap");
  await shows(page.locator("#map-view .room.here"), "Pit");
  await append(page, "UP: Yard");
  await verdict(page, SAFE);
  await page.getByRole("button", { name: "up", exact: true }).waitFor();
  assert.equal(await page.locator("#room").innerText(), "Pit");
  await press(page, "▶ Watch it being won");
  await shows(page.locator("#log .aside"), "That wins, in one command");
});

test("the game keeps its place through a broken text, and shows the new words", async (t) => {
  const page = await visit(t, studio);
  await openWell(page, "UP: Yard\n");
  await say(page, "down");
  await write(page, " ");
  await shows(page.locator("#stale"), "Not playable");
  await write(page, `${WELL.replace("Wet.", "Dry.")}UP: Yard\n`);
  await shows(page.locator("#log .turn").last(), "Dry.");
  await write(page, `${WELL.replace("DOWN", "EAST").replace("Wet.", "Damp.")}UP: Yard\n`);
  await shows(page.locator("#log .turn").last(), "Damp.");
});

test("completion, quick fixes, renaming, formatting, and the map's way to the text", async (t) => {
  const page = await visit(t, studio);
  await append(page, "EAST: Sh");
  await page.locator("#editor").getByRole("option", { name: "Shed" }).click();
  await append(page, "\nWEST: Yrad");
  await page.locator(".cm-lintRange-error").waitFor();
  await page.locator("#proof[aria-busy=false] #findings button", { hasText: "Yard" }).click();
  await verdict(page, SAFE);
  await press(page, "Format");
  await shows(page.locator(".cm-line"), /^WEST: {2,}Yard$/);
  await page.locator("#map-view .room[data-id=Shed]").click();
  assert.equal(await page.evaluate("getSelection().toString()"), "Shed");
  await page.keyboard.press("F2");
  await page.getByLabel("Rename to").fill("Hut");
  await page.keyboard.press("Enter");
  await page.locator("#map-view .room[data-id=Hut]").waitFor();
  await press(page, "objects.txt");
  assert.match(await text(page), /^Hut$/m);
});

test("a dropped folder opens beside the other worlds, whatever its encoding", async (t) => {
  const page = await visit(t, studio);
  await append(page, "# mine");
  const rooms =
    "1\r\nCafé\r\nA café.\r\n-----\r\nUP 2/KEY\r\n\r\n2\r\nOut\r\nOut.\r\n-----\r\nFORCED 0\r\n";
  const files = {
    "CaveRooms.txt": Buffer.from(`\ufeff${rooms}`, "utf16le"),
    "CaveItems.txt": "KEY\ra key\r1\r",
    "picture.png": "not text",
  };
  await drop(page, folder(files));
  await shows(page.locator("#room"), "Café");
  assert.match(await say(page, "take key"), /Taken/);
  await page.getByLabel("The ending that wins").selectOption("2");
  await verdict(page, SAFE);
  const notes = folder({ "notes.md": "", "plan.pdf": "" });
  await drop(page, join(notes, "notes.md"), join(notes, "plan.pdf"));
  await shows(page.locator(".notice"), "no world among those files");
  await page.selectOption("#drafts", { label: "The Castle Gate" });
  await page.locator(".cm-content").press("ControlOrMeta+End");
  await shows(page.locator(".cm-line"), "# mine");
});

test("the files and the published page are downloaded, and both work", async (t) => {
  const page = await visit(t, studio);
  await openWell(page);
  await append(page, "UP: Nowhere");
  await shows(page.locator("#kept"), "Not downloaded");
  await press(page, "Publish");
  await shows(page.locator(".notice"), "cannot be published");
  await write(page, `${WELL}UP: Yard\n`);
  const [name, zip] = await downloaded(page, "Download");
  const rooms = unzipSync(zip)["well/rooms.txt"] ?? new Uint8Array();
  assert.deepEqual([name, strFromU8(rooms)], ["well.zip", `${WELL}UP: Yard\n`]);
  assert.equal(await page.locator("#kept").innerText(), "");
  await begin(page, "cloak");
  await page.setInputFiles("#upload", { name, mimeType: "application/zip", buffer: zip });
  await shows(page.locator(".cm-line"), "UP: Yard");
  const [, game] = await downloaded(page, "Publish");
  assert.equal(await page.locator("#notices .notice:visible").count(), 0);
  await go(page, join(folder({ "well.html": game }), "well.html"));
  assert.match(await say(page, "north"), /won/);
});

test("work survives a reload at once, and a second tab", async (t) => {
  const page = await visit(t, studio);
  await openWell(page);
  await append(page, "# one");
  await go(page, studio);
  assert.match(await text(page), /# one/);
  const other = await go(await page.context().newPage(), studio);
  await append(other, " two");
  await shows(page.locator(".cm-line"), "# one two");

  // A tab that was asleep has heard nothing of the other's change.
  await page
    .context()
    .addInitScript(`addEventListener("storage", (it) => it.stopImmediatePropagation())`);
  await go(other, studio);
  const stored = await other.evaluate(() => JSON.stringify(localStorage));
  await append(page, " three");
  await other.waitForFunction((old) => JSON.stringify(localStorage) !== old, stored);
  await append(other, " four");
  await shows(other.locator(".notice"), "Both versions are kept");
  assert.match(await text(page), /# one two three/);
  assert.match(await text(await go(other, studio)), /# one two four/);
  assert.equal(await other.locator("#drafts option").count(), 2);
});

test("nothing is deleted without asking", async (t) => {
  const page = await visit(t, studio);
  await openWell(page);
  for (const control of ["Delete", "Keep it"]) await press(page, control);
  assert.match(await text(await go(page, studio)), /A well/);
  const other = await go(await page.context().newPage(), studio);
  for (const control of ["Delete", "Delete it"]) await press(page, control);
  await shows(other.locator("#kept"), "Deleted");
  assert.doesNotMatch(await text(await go(page, studio)), /A well/);
});

test("without storage it says so, and asks before the page is left", async (t) => {
  const page = await visit(t, studio, { before: FORBIDDEN_STORAGE });
  await append(page, "# mine");
  await shows(page.locator(".notice"), "full or forbidden");
  const asked = page.waitForEvent("dialog");
  // Not by closing it: Chromium may crash if its context goes while that is being refused.
  await page.evaluate("setTimeout(() => location.reload())");
  assert.equal((await asked).type(), "beforeunload");
  await (await asked).dismiss();
});
