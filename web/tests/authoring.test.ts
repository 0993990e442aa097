// The studio loses nothing of an author's work, and changes nothing unasked.

import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { downloaded, press, say, shows, visit, WORLDS } from "./harness";
import { append, begin, open, openWell, SAFE, studio, text, verdict, WELL } from "./studio";

test("nothing moves in a narrow window when the text changes", async (t) => {
  const page = await visit(t, studio, { viewport: { width: 820, height: 700 } });
  await verdict(page, SAFE);
  const boxes = (): Promise<unknown> =>
    Promise.all(["#editor", "#download", "#publish"].map((it) => page.locator(it).boundingBox()));
  assert.ok(await page.locator("#map").isHidden());
  const before = await boxes();
  await append(page, "UP: Nowhere");
  await verdict(page, "error");
  assert.deepEqual(await boxes(), before);
  const publish = await page.locator("#publish").boundingBox();
  assert.ok(publish && publish.x + publish.width <= 820);
});

test("typing goes on after a fix, and in a new room", async (t) => {
  const page = await visit(t, studio);
  await openWell(page, "UP: Yardd\nDOWN: Cellar\n");
  const fix = async (title: string): Promise<void> =>
    page.locator("#proof[aria-busy=false] #findings button", { hasText: title }).click();
  await fix("Change to Yard");
  await page.keyboard.type(' "Up."');
  await fix("Create room Cellar");
  await page.keyboard.type("Coal.");
  assert.match(await text(page), /UP: Yard "Up."\nDOWN: Cellar\n+Cellar\nCellar\nCoal.\n-----/);
});

test("a download differs from what was opened only where it was edited", async (t) => {
  const page = await visit(t, studio);
  const wide = (rooms: string): Buffer =>
    Buffer.from(`\ufeff${rooms.replaceAll("\n", "\r\n")}`, "utf16le");
  const files = {
    "rooms.txt": wide(WELL),
    "objects.txt": Buffer.from("CUP\r\na caf\xe9 cup\nYard\r", "latin1"),
    "synonyms.txt": Buffer.from("\ufeffMUG=CUP\r\n"),
  };
  await open(page, files);
  await shows(page.locator("#log h1"), "Well");
  await append(page, "UP: Yard\n");
  const zip = unzipSync((await downloaded(page, "Download"))[1]);
  for (const [name, bytes] of Object.entries({
    ...files,
    "rooms.txt": wide(`${WELL}UP: Yard\n`),
  })) {
    assert.deepEqual(Buffer.from(zip[`well/${name}`] ?? []), bytes, name);
  }
});

test("a Mac's zip opens, and the chosen goal is downloaded", async (t) => {
  const page = await visit(t, studio);
  const rooms = strToU8("1\nHall\nA hall.\n-----\nUP 2\n\n2\nOut\nOut.\n-----\nFORCED 0\n");
  const zip = Buffer.from(zipSync({ "CafXX.txt": rooms, "__MACOSX/._CafXX.txt": strToU8("\0") }));
  await open(page, {
    "a.zip": Buffer.from(zip.toString("latin1").replaceAll("CafXX", "Caf\xc3\xa9"), "latin1"),
  });
  await page.getByLabel("The ending that wins").selectOption("2");
  const files = unzipSync((await downloaded(page, "Download"))[1]);
  assert.match(
    strFromU8(files["café/CaféRooms.txt"] ?? new Uint8Array()),
    /^# advc: goal\(2\)\n1\n/,
  );
});

test("a world's files are opened one at a time, in any order", async (t) => {
  const files = Object.entries({ "rooms.txt": WELL, "objects.txt": "CUP\na cup\nYard\n" });
  for (const order of [files, files.toReversed()]) {
    const page = await visit(t, studio);
    for (const [name, content] of order) {
      await open(page, { [name]: content });
      await shows(page.locator("#drafts"), /Well|world/);
    }
    await shows(page.locator("#log"), "a cup");
    assert.match(await say(page, "take cup"), /Taken/);
  }
});

test("a rename is undone and redone in every file", async (t) => {
  const page = await visit(t, studio);
  await page.locator("#map-view .room[data-id=Shed]").click();
  await page.keyboard.press("F2");
  await page.getByLabel("Rename to").fill("Hut");
  await page.keyboard.press("Enter");
  await page.locator("#map-view .room[data-id=Hut]").waitFor();
  await page.keyboard.press("ControlOrMeta+z");
  await press(page, "objects.txt");
  assert.match(await text(page), /^Shed$/m);
  await page.keyboard.press("ControlOrMeta+Shift+z");
  await press(page, "rooms.txt");
  assert.match(await text(page), /WEST: +Hut/);
});

test("nothing of one world is shown for the next, and each new story has its own IFID", async (t) => {
  const page = await visit(t, studio);
  await page.locator("#map-view .room").first().waitFor();
  const ifid = async (): Promise<string | undefined> =>
    /ifid: +([\dA-F-]{36})/.exec(await text(page))?.[1];
  const first = await ifid();
  await begin(page, "blank");
  assert.ok(first && ![first, undefined].includes(await ifid()));
  await open(page, { "objects.txt": "CUP\na cup\nYard\n", "rooms.txt": "# Nothing yet.\n" });
  await shows(page.locator("#stale"), "Not playable");
  assert.equal(await page.locator("#log .turn, #map-view .room, .chip").count(), 0);
});

test("the arrow keys get through the list of worlds", async (t) => {
  const page = await visit(t, studio);
  for (const title of ["Abbey", "Barn", "Crypt"]) {
    await open(page, { "rooms.txt": WELL.replace("Well", title) });
    await shows(page.locator("#drafts"), title);
  }
  for (const title of ["Barn", "Abbey"]) {
    await page.locator("#drafts").press("ArrowUp");
    await shows(page.locator("#log h1"), title);
  }
});

test("further files are added, renamed and removed, and the entries follow", async (t) => {
  const page = await visit(t, studio);
  page.on("dialog", (it) => it.accept(it.type() === "prompt" ? "below/pit.txt" : undefined));
  await openWell(page, "UP: Yard\nDOWN: Cellar\n");
  await press(page, "Files…");
  await page.locator("#file-name").fill("../cellar");
  await press(page, "Add a file of rooms");
  await shows(page.locator("#file-fault"), "no name for a file");
  await page.locator("#file-name").fill("cellar");
  await press(page, "Add a file of rooms");
  await shows(page.locator("#further-files"), "cellar.txt");
  for (const control of ["Done", "cellar.txt"]) await press(page, control);
  await append(page, "Cellar\nCellar\nCoal.\n-----\nUP: Pit\n");
  await verdict(page, SAFE);
  for (const control of ["Files…", "Rename cellar.txt"]) await press(page, control);
  await shows(page.locator("#further-files"), "below/pit.txt");
  await press(page, "Done");
  await verdict(page, SAFE);
  const [, zip] = await downloaded(page, "Download");
  const drafts = await page.locator("#drafts option").count();
  await open(page, { "Again.zip": zip });
  await page.locator("#drafts option").nth(drafts).waitFor({ state: "attached" });
  await verdict(page, SAFE);
  for (const control of ["Files…", "Remove below/pit.txt", "Done"]) await press(page, control);
  await verdict(page, "error");
  assert.doesNotMatch(await text(page), /rooms:/);
});

test("a picture that a text names is added, and shown with the emphasis", async (t) => {
  const page = await visit(t, studio);
  await openWell(page, 'UP: Yard\nHUM: "![A quay](art/quay.png) So *very* <b>wet</b>."\n');
  await press(page, "Files…");
  await page.setInputFiles("#upload-picture", join(WORLDS, "lighthouse", "quay.png"));
  await shows(page.locator("#further-files"), "quay.png");
  await press(page, "Done");
  await verdict(page, SAFE);
  await say(page, "down", "hum");
  await shows(page.locator("#log em"), "very");
  await shows(page.locator("#log"), "<b>wet</b>");
  const picture = page.getByRole("img", { name: "A quay" });
  await picture.evaluate((it: HTMLImageElement) => it.decode());
  assert.equal(await picture.evaluate((it: HTMLImageElement) => it.naturalWidth), 640);
});
