// The studio teaches a newcomer, shows an author why, and makes a release.

import { strFromU8, unzipSync } from "fflate";
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { advc, downloaded, folder, go, press, publish, say, shows, visit, WORLDS } from "./harness";
import { append, begin, open, openWell, SAFE, studio, text, verdict, WELL, write } from "./studio";

const GATE = WELL.replace("NORTH: WIN", 'NORTH: WIN/OPEN\nNORTH: "Shut."\nPUSH: +OPEN "Creak."');

test("the first visit points out three panes, and the second does not", async (t) => {
  const page = await visit(t, studio);
  for (const [pane, control] of [
    ["writing", "Next"],
    ["proof", "Next"],
    ["game", "Done"],
  ] as const) {
    await page.locator(`#${pane}[data-toured]`).waitFor();
    await press(page, control);
  }
  await go(page, studio);
  assert.equal(await page.locator("#tour:visible, [data-toured]").count(), 0);
});

test("the manual is searched, and a recipe opens as a world", async (t) => {
  const page = await visit(t, studio);
  await press(page, "Manual");
  await page.getByLabel("Search the manual").fill("locked door");
  await page.locator("#manual-contents button").first().click();
  await page
    .locator("#manual-text section", { hasText: "A locked door" })
    .first()
    .getByRole("button")
    .click();
  await shows(page.locator("#room"), "The hall");
  await verdict(page, SAFE);
});

test("a finding leads to its page of the manual", async (t) => {
  const page = await visit(t, studio);
  await openWell(page);
  await verdict(page, "a player can get stuck");
  await press(page, "Explain");
  await shows(page.locator("#manual-contents [aria-current]"), /^trap/);
});

test("a word of the language says what it means", async (t) => {
  const page = await visit(t, studio);
  await openWell(page);
  await page.locator(".cm-line span", { hasText: /^WIN$/ }).hover();
  await shows(page.locator(".description-tip"), /wins|won/);
});

test("a blank story is offered, and can be played", async (t) => {
  const page = await visit(t, studio);
  await begin(page, "blank");
  await verdict(page, /^(?!Proving)/);
  assert.ok((await text(page)).split("\n").length < 20);
  assert.equal(await page.locator("#stale:visible").count(), 0);
});

test("a reload keeps the open world, its file and the game's place", async (t) => {
  const page = await visit(t, studio);
  await begin(page, "cloak");
  await shows(page.locator("#room"), "Foyer");
  await say(page, "west");
  await press(page, "objects.txt");
  await go(page, studio);
  await shows(page.locator("#room"), "Cloakroom");
  await shows(page.locator("#files [aria-pressed=true]"), "objects.txt");
});

test("a click on a reply shows its line, and the need that held back the one above", async (t) => {
  const page = await visit(t, studio);
  await open(page, { "rooms.txt": GATE });
  await shows(page.locator("#log h1"), "Well");
  await say(page, "north");
  await page.locator("#log .traced", { hasText: "Shut." }).click();
  await shows(page.locator("#log .why"), /Line 9 needs OPEN.*Line 10 answered/);
  await shows(page.locator(".cm-activeLine"), "Shut.");
});

test("the state is shown as play goes on, and can be changed", async (t) => {
  const page = await visit(t, studio);
  await open(page, { "rooms.txt": GATE, "objects.txt": "COIN\na coin\nPit\n" });
  await shows(page.locator("#log h1"), "Well");
  await say(page, "push");
  await page.locator("#inspection input:checked").waitFor();
  await page.locator("#inspection").getByLabel("OPEN", { exact: true }).uncheck();
  await press(page, "Fetch COIN");
  await shows(page.locator("#inspection li", { hasText: "COIN" }), "held");
  assert.match(await say(page, "north"), /Shut/);
  await page.getByLabel("Jump to a room").selectOption("Pit");
  await shows(page.locator("#room"), "Pit");
});

test("a game is kept as a transcript, which is rerun and downloaded", async (t) => {
  const page = await visit(t, studio);
  await open(page, { "rooms.txt": GATE });
  await shows(page.locator("#log h1"), "Well");
  await say(page, "push", "north");
  await press(page, "Keep");
  await shows(page.locator("#transcripts"), "played-1.transcript passes");
  await write(page, GATE.replace("Creak.", "Groan."));
  await page.locator("#transcripts summary", { hasText: "differs" }).click();
  await press(page, "Accept the new answers");
  await shows(page.locator("#transcripts"), "passes");
  const files = unzipSync((await downloaded(page, "Download"))[1]);
  assert.match(strFromU8(files["well/tests/played-1.transcript"] ?? new Uint8Array()), /Groan/);
});

test("a cover is taken, and the release holds all that a competition wants", async (t) => {
  const page = await visit(t, studio);
  await openWell(page);
  await append(page, "UP: Yard");
  await open(page, {
    "art.png": await page.screenshot({ clip: { x: 0, y: 0, width: 9, height: 9 } }),
  });
  await shows(page.locator(".cm-line"), /^cover: +cover.png/);
  const files = unzipSync((await downloaded(page, "Release"))[1]);
  const endings = Object.keys(files).map((it) => it.replace(/.*\./, ""));
  assert.deepEqual(endings.sort(), ["html", "iFiction", "png", "svg", "txt"]);
  await go(page, join(folder({ "index.html": files["index.html"] ?? "" }), "index.html"));
  assert.equal(await page.locator("#cover:visible").count(), 1);
});

test("a tester's page downloads a transcript, whose comments are listed", async (t) => {
  const world = join(WORLDS, "cloak");
  const page = await visit(t, publish(world));
  await say(page, "west", "* the hook is dull", "xyzzy plugh");
  const [download] = await Promise.all([page.waitForEvent("download"), say(page, "script")]);
  const pile = folder({});
  await download.saveAs(join(pile, download.suggestedFilename()));
  assert.match(advc(["feedback", world, pile]), /Cloakroom.*the hook is dull.*xyzzy plugh/s);
});
