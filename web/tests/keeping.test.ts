// A player's place and saves outlive updates, second tabs and frames.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { downloaded, folder, go, lagging, press, publish } from "./harness";
import { restart, say, shows, visit, WORLDS } from "./harness";

const cloak = publish(join(WORLDS, "cloak"));
const room = (page: Page): Promise<string> => page.locator("#room").innerText();

function game(entries: string, first = "A hall."): string {
  const rooms = `Hall\nHall\n${first}\n-----\nUP: Loft\n\nLoft\nLoft\nHay.\n-----\nUP: WIN\n`;
  return folder({ "rooms.txt": `[story]\n${entries}\n\n${rooms}` });
}

test("a game is known by its IFID, or else by its address and its title", async (t) => {
  const file = publish(game("title: Same"));
  const page = await visit(t, file);
  await say(page, "up", "save mine");
  for (const other of [
    () => publish(game("title: Same")),
    () => publish(game("title: Other"), file),
  ]) {
    assert.match(await say(await go(page, other()), "restore mine"), /no saved game called "mine"/);
  }
  for (const update of [
    () => publish(game("title: Same", "A long hall."), file),
    () => publish(game("title: Same\nifid: ABCD-1234"), file),
    () => publish(game("title: Renamed\nifid: ABCD-1234", "A new hall.")),
  ]) {
    assert.equal(await room(await go(page, update())), "Loft");
    assert.match(await say(page, "restart", "restore mine"), /Loft/);
  }
});

test("what a released page stored is carried over, once", async (t) => {
  const file = publish(game("title: Same"));
  const page = await visit(t, file);
  await say(page, "up", "save mine");
  await page.evaluate(`for (const [key, value] of Object.entries(localStorage)) {
    localStorage.removeItem(key);
    if (!key.includes("/time/")) localStorage[key.replace('"Same"]', '"Same",12345]')] = value; }`);
  assert.equal(await room(await go(page, file)), "Loft");
  for (const control of ["Menu", "Delete mine", "Delete it"]) await press(page, control);
  await page.locator("#saves li").waitFor({ state: "detached" });
  assert.match(await say(await go(page, file), "restore mine"), /no saved game/);
});

test("an older tab follows the newer game, even if it was asleep", async (t) => {
  const before = `addEventListener("storage", (it) => it.stopImmediatePropagation())`;
  for (const options of [{}, { before }]) {
    const older = await visit(t, cloak, options);
    await say(await go(await older.context().newPage(), cloak), "west", "hang cloak");
    await older.locator("#command").fill("look");
    await older.keyboard.press("Enter");
    await shows(older.locator(".typed").last(), "look");
    await shows((await go(older, cloak)).locator("#score"), "1 of 2");
  }
});

test("storage of the wrong shape is passed over", async (t) => {
  const page = await visit(t, cloak);
  await say(page, "west");
  await page.evaluate(`for (const [key, value] of Object.entries(localStorage))
    localStorage[key] = JSON.stringify({ ...JSON.parse(value), turns: [7] })`);
  assert.equal(await room(await go(page, cloak)), "Cloakroom");
});

test("a save is made by a button, and shows its room, score and time", async (t) => {
  const page = await visit(t, cloak);
  await say(page, "west", "hang cloak");
  for (const control of ["Menu", "Save now"]) await press(page, control);
  await shows(page.locator("#saves li"), /Cloakroom · score 1 of 2 · .*\d:\d\d/);
});

test("in a sandboxed frame a save can be deleted, and a download owns that it may fail", async (t) => {
  const frame = `<iframe src="${pathToFileURL(cloak)}" sandbox="allow-scripts" width=900 height=700>`;
  const page = await visit(t, cloak, { allows: /download/i });
  await page.goto(pathToFileURL(join(folder({ "host.html": frame }), "host.html")).href);
  const inside = page.frameLocator("iframe");
  await inside.locator("#log .turn").waitFor();
  for (const name of ["Menu", "Save now", "Download game", "Delete game", "Delete it"]) {
    await inside.getByRole("button", { name, exact: true }).click();
  }
  await inside.locator("#saves li").waitFor({ state: "detached" });
  await shows(inside.locator("#menu-note"), "forbids downloads");
});

test("the field and the newest text stay in view", async (t) => {
  const isInView = (height: number): boolean => {
    const [entry, pages, newest] = ["#entry", "#pages", ".turn:last-child"].map((it) =>
      (document.querySelector(it) as Element).getBoundingClientRect(),
    );
    const isFieldShown = entry.top >= 0 && entry.bottom <= height;
    return innerHeight === height && isFieldShown && newest.top < pages.bottom;
  };
  const page = await visit(t, cloak, { viewport: { width: 640, height: 320 }, hasTouch: true });
  await say(page, "west", "east", "look");
  await press(page, "Map");
  await page.waitForFunction(isInView, 320);
  await press(page, "Menu");
  for (let larger = 0; larger < 4; larger++) await press(page, "Larger type");
  await page.waitForFunction(isInView, 320);
  await page.setViewportSize({ width: 740, height: 170 });
  await page.waitForFunction(isInView, 170);
});

test("the Enter that ends a composition sends nothing", async (t) => {
  const page = await visit(t, cloak);
  await page.locator("#command").fill("west");
  await page.locator("#command").dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
  assert.equal(await page.locator("#command").inputValue(), "west");
});

test("a page has a language, and the notices of its code", () => {
  const page = readFileSync(publish(game("language: de")), "utf8");
  for (const part of [
    '<html lang="de">',
    "lzma1:",
    "encoding_rs",
    "Permission is hereby granted",
  ]) {
    assert.ok(page.includes(part), part);
  }
  assert.doesNotMatch(page, /<year>|<copyright holders>/);
});

const pit = publish(
  folder({
    "rooms.txt": `[story]\n\nYard\nYard\nSay xyzzy.\n-----\nDOWN: Pit\nXYZZY: WIN\n\nPit\nPit\nWet.\n-----\nJUMP: HERE +WET\nSHAKE: /WET -WET\n`,
  }),
);

test("hints and mercy outlive a reload, and are not said twice", async (t) => {
  const page = await visit(t, pit);
  await say(page, "mercy on", "hint", "down");
  const script = async (): Promise<string> => {
    await press(page, "Menu");
    return (await downloaded(page, "Download the transcript"))[1].toString();
  };
  const before = await script();
  assert.match(before, /> hint\n[^>][^]*no longer be won/);
  await go(page, pit);
  assert.equal(await script(), before);
  assert.doesNotMatch(await say(await go(page, pit), "jump"), /no longer be won/);
});

test("a save from the menu has the ending, and the words that were read", async (t) => {
  const page = await visit(t, pit);
  await say(page, "xyzzy");
  await press(page, "Menu");
  const save = JSON.parse((await downloaded(page, "Download a save"))[1].toString());
  assert.deepEqual([save.ending, save.words_read], ["won", ["XYZZY"]]);
});

test("a restart asks once, forgets the map, and can be undone after any length of game", async (t) => {
  const page = await visit(t, cloak);
  await say(page, "west");
  await page.evaluate(`for (const [key, value] of Object.entries(localStorage)) {
    const mark = JSON.parse(value);
    const look = { prompt: "> ", step: { type: { line: "look", saves: {} } }, passages: [] };
    if (mark.turns) localStorage[key] = JSON.stringify({ ...mark, turns: [...mark.turns, ...Array(3100).fill(look)] }); }`);
  await go(page, cloak);
  await page.locator("#restart").dblclick();
  await press(page, "Play on");
  assert.equal(await page.locator("dialog[open]").count(), 0);
  await restart(page);
  await press(page, "Map");
  await shows(page.locator("#map-view .room.here"), "Foyer");
  assert.equal(await page.locator("#map-view .room").count(), 1);
  assert.match(await say(await go(page, cloak), "undo"), /Cloakroom/);
  await press(page, "Map");
  await shows(page.locator("#map-view .room"), "Foyer");
});

test("moves made in two tabs at once are both kept", async (t) => {
  const one = await visit(t, cloak, { before: lagging(300) });
  const other = await go(await one.context().newPage(), cloak);
  await Promise.all([
    one.locator("#command").fill("west"),
    other.locator("#command").fill("score"),
  ]);
  await Promise.all([one, other].map((it) => it.keyboard.press("Enter")));
  for (const page of [one, other]) {
    for (const typed of ["west", "score"]) await shows(page.locator(".typed"), typed);
  }
  assert.equal(await (await go(one, cloak)).locator(".typed").count(), 2);
});

test("storage that is cleared elsewhere is not taken for another game", async (t) => {
  const page = await visit(t, cloak);
  await say(page, "west");
  const other = await page.context().newPage();
  await other.goto(pathToFileURL(join(folder({ "a.html": "" }), "a.html")).href);
  await other.evaluate("localStorage.clear()");
  await shows(page.locator(".aside"), "storage was cleared");
  assert.equal(await room(await go(page, cloak)), "Cloakroom");
});

test("in a frame, a download is suggested once there is progress", async (t) => {
  const page = await visit(t, cloak);
  const frame = `<iframe src="${pathToFileURL(cloak)}" width=900 height=700>`;
  await page.goto(pathToFileURL(join(folder({ "host.html": frame }), "host.html")).href);
  const inside = page.frameLocator("iframe");
  await inside.locator("#log .turn").waitFor();
  for (let turn = 1; turn <= 12; turn++) {
    await inside.locator("#command").fill(turn % 2 ? "west" : "east");
    await page.keyboard.press("Enter");
    await inside.locator("#log .turn").nth(turn).waitFor();
    if (turn === 5) assert.equal(await inside.locator(".aside").count(), 0);
  }
  assert.equal(await inside.locator(".aside", { hasText: "Download a save" }).count(), 1);
});
