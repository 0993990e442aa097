import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { test } from "node:test";
import { advc, answered, downloaded, folder, go, press, publish, restart, say } from "./harness";
import { FORBIDDEN_STORAGE, FULL_STORAGE, SCRATCH, shows, tap, visit, WORLDS } from "./harness";

const CLOAK = join(WORLDS, "cloak");
const cloak = publish(CLOAK);
const PHONE = { viewport: { width: 360, height: 640 }, isMobile: true, hasTouch: true };

test("the status line, history, completion, undo, hints and RPSLS", async (t) => {
  const page = await visit(t, cloak);
  const field = page.getByRole("textbox");
  assert.equal(await page.title(), "Cloak of Darkness");
  await say(page, "west", "hang cloak");
  assert.match(await page.locator("#where").innerText(), /Cloakroom\s+Score 1 of 2/);
  await field.press("ArrowUp");
  await field.press("ArrowUp");
  assert.equal(await field.inputValue(), "west");
  await field.fill("take cl");
  await field.press("Tab");
  assert.equal(await field.inputValue(), "take cloak ");
  await field.press("Tab");
  assert.equal(await page.evaluate("document.activeElement.id"), "send");
  await say(page, "undo");
  await shows(page.locator("#score"), "0 of 2");
  assert.match(await say(page, "hint", "hint", "hint"), /PUT CLOAK ON HOOK/);
  await say(page, "rpsls");
  assert.match(await answered(page, () => press(page, "spock")), /Spock/);
});

test("a screen reader finds one field, and hears each reply once", async (t) => {
  const page = await visit(t, cloak);
  assert.equal(await page.getByRole("textbox").count(), 1);
  await page.evaluate(`window.heard = [];
    new MutationObserver((changes) => heard.push(...changes.map((it) =>
      [it.target.getAttribute("aria-live"), it.addedNodes.length, it.removedNodes.length])))
    .observe(document.querySelector("[role=log]"), { subtree: true, childList: true })`);
  await say(page, "west", "east");
  assert.deepEqual(await page.evaluate("heard"), Array(2).fill(["polite", 1, 0]));
  const commands = await page
    .locator(".typed")
    .evaluateAll((all) => all.map((it) => it.ariaHidden));
  assert.deepEqual(commands, [null, "true"]);
  await go(page, cloak);
  assert.equal(await page.getByRole("log").getAttribute("aria-live"), "off");
});

test("a reload continues, even with undo, and a restart can be taken back", async (t) => {
  const page = await visit(t, cloak);
  await say(page, "west", "hint", "hang cloak");
  const before = await page.getByRole("log").innerText();
  assert.equal(await (await go(page, cloak)).getByRole("log").innerText(), before);
  await say(page, "undo");
  await shows(page.locator("#score"), "0 of 2");
  for (let again = 0; again < 2; again++) await restart(page);
  await shows(page.locator("#room"), "Foyer");
  await say(await go(page, cloak), "undo", "undo");
  assert.equal(await page.locator("#room").innerText(), "Cloakroom");
});

test("a save goes to the terminal and comes back", async (t) => {
  const page = await visit(t, cloak);
  advc(["play", CLOAK], "south\nsave there\n");
  const found = readdirSync(SCRATCH, { recursive: true, encoding: "utf8" });
  const there = join(SCRATCH, found.find((path) => basename(path) === "save-there.json") ?? "");
  await say(page, "west", "hang cloak");
  await press(page, "Menu");
  const [name, save] = await downloaded(page, "Download a save");
  assert.equal(name, "save-cloak-of-darkness.json");
  writeFileSync(join(dirname(there), name), save);
  assert.match(advc(["play", CLOAK], "restore cloak-of-darkness\nscore\n"), /Cloakroom[^]*1 /);
  const load = (buffer: Buffer): Promise<string> =>
    answered(page, () => page.setInputFiles("#upload", { name, mimeType: "text/plain", buffer }));
  assert.match(await load(Buffer.from("Dear diary")), /not a saved game/);
  const another = JSON.stringify({
    ...JSON.parse(save.toString()),
    ifid: "ANOTHER-1",
    title: "Moor",
  });
  assert.match(await load(Buffer.from(another)), /a save of another game, "Moor"/);
  assert.equal(await page.locator("#room").innerText(), "Cloakroom");
  assert.match(await load(readFileSync(there)), /too dark/);
});

for (const [how, before] of [
  ["forbidden", FORBIDDEN_STORAGE],
  ["full", FULL_STORAGE],
]) {
  test(`storage that is ${how} is mentioned, and play goes on`, async (t) => {
    const page = await visit(t, cloak, { before });
    assert.match(await say(page, "west", "save", "east", "restore"), /Cloakroom/);
    assert.equal(
      await page.locator(".notice:visible", { hasText: "full or forbidden" }).count(),
      1,
    );
  });
}

test("the map grows, and shows no room that was not seen", async (t) => {
  const page = await visit(t, cloak);
  await press(page, "Map");
  await page.locator("#map-view .room").waitFor();
  assert.doesNotMatch(await page.locator("#map-view").innerHTML(), /Cloakroom|bar/);
  await say(page, "west");
  await shows(page.locator("#map-view .room.here"), "Cloakroom");
  assert.equal(await page.locator("#map-view .room").count(), 2);
});

test("a phone is played by thumb, keeps its keyboard, and shows the newest text", async (t) => {
  const page = await visit(t, cloak, PHONE);
  await page.getByRole("textbox").tap();
  await tap(page, "west");
  assert.match(await tap(page, "cloak", "drop cloak"), /Dropped/);
  await page.keyboard.type("take");
  assert.match(await tap(page, "cloak"), /take cloak/);
  assert.equal(await page.evaluate("document.activeElement.id"), "command");
  await page.setViewportSize({ width: 360, height: 330 });
  await page.waitForFunction(() => {
    const [newest, controls] = [...document.querySelectorAll(".turn:last-child, #controls")].map(
      (it) => it.getBoundingClientRect(),
    );
    return innerHeight === 330 && newest.bottom <= controls.top;
  });
  assert.equal(await page.evaluate("document.body.scrollWidth"), 360);
});

test("colours and the size of type are remembered", async (t) => {
  const page = await visit(t, cloak);
  const looks = (): Promise<string[]> =>
    page.evaluate(
      "(({ fontSize, colorScheme }) => [fontSize, colorScheme])(getComputedStyle(log))",
    );
  assert.deepEqual(await looks(), ["18px", "light"]);
  for (const control of ["Menu", "Dark", "Larger type"]) await press(page, control);
  await go(page, cloak);
  assert.deepEqual(await looks(), ["20.25px", "dark"]);
});

test("a world's text stays text", async (t) => {
  const markup = "</script><img src=x onerror=alert(1)> &amp;";
  const rooms = `[story]\ntitle: ${markup}\n\nA\n${markup}\n${markup}\n-----\nUP: WIN\n`;
  const page = await visit(t, publish(folder({ "rooms.txt": rooms })));
  await say(page, markup);
  await press(page, "Map");
  await shows(page.locator("#map-view .room"), "</script>");
  assert.equal(await page.title(), markup);
  assert.equal(await page.locator("#log .description").textContent(), markup);
  assert.equal(await page.locator("img").count(), 0);
});

test("a slow answer leaves the page alive, and can be stopped", async (t) => {
  // Holds back HINT, as a long search would.
  const before = `const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (it) {
      if (it[1]?.step?.type?.line !== "hint") post.call(this, it); };`;
  const page = await visit(t, cloak, { before });
  await say(page, "west");
  await page.keyboard.type("hint\nlook\n");
  assert.match(await answered(page, () => press(page, "Stop")), /Cloakroom/);
});

test("Cloak is won by taps, of which a double one sends one command", async (t) => {
  const page = await visit(t, cloak, PHONE);
  await answered(page, () => page.getByRole("button", { name: "west", exact: true }).dblclick());
  await tap(page, "cloak", "use cloak on…", "hook");
  assert.equal(await page.locator("#log .turn").count(), 3);
  for (const way of ["east", "south"]) await tap(page, way);
  assert.match(await tap(page, "message", "read message"), /2 out of 2/);
});

test("a word that only describes a noun has no chip of its own", async (t) => {
  const page = await visit(t, publish(join(WORLDS, "lighthouse")));
  await shows(page.locator("#chips button"), "pots");
  assert.equal(await page.locator("#chips button", { hasText: "crab" }).count(), 0);
});

test("The Gannet Light is won by taps, with the full score", async (t) => {
  const page = await visit(t, publish(join(WORLDS, "lighthouse")), PHONE);
  const steps = readFileSync(join(import.meta.dirname, "lighthouse.taps"), "utf8");
  let answer = "";
  for (const step of steps.trim().split("\n")) answer = await tap(page, ...step.split(" > "));
  assert.match(answer, /13 out of 13/);
});

test("a tap finishes half a word, a question is told, and a room on the map is gone to", async (t) => {
  const page = await visit(t, cloak, PHONE);
  await page.getByRole("textbox").fill("examine cl");
  assert.match(await tap(page, "cloak"), /examine cloak\n/);
  await say(page, "west", "rpsls");
  await shows(page.locator("#log .question"), "enter your choice");
  await say(page, "quit");
  for (const control of ["Map", "Full screen"]) await press(page, control);
  const foyer = page.locator("#map-view .room").filter({ hasText: "Foyer" });
  assert.match(await answered(page, () => foyer.tap()), /go to Foyer[^]*\(EAST\)/);
});

test("a shut way, the answers to a question and a third hint have chips", async (t) => {
  const rooms = `[story]

1
Hall
A door is north. There is a red lever and a blue lever.
-----
NORTH: WIN/OPEN
NORTH: "Locked."
PULL RED LEVER: +OPEN "Clunk."
PULL BLUE LEVER: HERE +WET "Splash."
`;
  const page = await visit(t, publish(folder({ "rooms.txt": rooms })), PHONE);
  assert.match(await tap(page, "north"), /Locked/);
  await say(page, "pull lever");
  assert.match(await tap(page, "pull blue lever"), /Splash/);
  for (let asked = 0; asked < 3; asked++) await tap(page, "hint");
  assert.match(await tap(page, "pull red lever"), /Clunk/);
});

const QUAY = `[story]
counter: TURNS 0..99
mercy: yes

1
Maze
Crab pots lie about, by a dial. A passage goes east.
-----
EAST: 2
EXAMINE CRAB | EXAMINE POTS: "Empty."
DIAL 42: WIN

2
Maze
A passage goes west and east.
-----
WEST: 1
EAST: 3

3
Maze
A passage goes west.
-----
WEST: 2

*
-
-----
EACH_TURN: TURNS+=1
`;

test("quick taps on WAIT all count, a noun has one chip, and a number has a keypad", async (t) => {
  const page = await visit(t, publish(folder({ "rooms.txt": QUAY })), PHONE);
  assert.deepEqual(await page.locator(".chip.thing").allInnerTexts(), ["pots"]);
  await page.getByRole("button", { name: "wait", exact: true }).click({ clickCount: 3 });
  await page.locator("#log .turn").nth(3).waitFor();
  assert.match(await tap(page, "dial…", "4", "2", "dial 42"), /You have won/);
});

test("the map leaves the story some lines, and tells the rooms of a maze apart", async (t) => {
  const phone = { ...PHONE, viewport: { width: 390, height: 664 } };
  const page = await visit(t, publish(folder({ "rooms.txt": QUAY })), phone);
  await say(page, "east", "east");
  await press(page, "Map");
  const first = page.locator("#map-view .room").first();
  assert.match(await answered(page, () => first.tap()), /west, west/);
  assert.ok(((await page.locator("#pages").boundingBox())?.height ?? 0) > 130);
  await press(page, "Full screen");
  await say(page, "look");
  assert.equal(await page.locator("#map.full").count(), 0);
});

test("a thing's verbs fit on a phone that lies on its side", async (t) => {
  const page = await visit(t, cloak, { ...PHONE, viewport: { width: 664, height: 330 } });
  await tap(page, "west");
  await page.waitForTimeout(320);
  await press(page, "cloak");
  await page.locator("#chips").evaluate((chips) => chips.scrollTo(0, 1000));
  const tray = await page.locator("#chips").boundingBox();
  for (const name of ["something else", "use cloak on…"]) {
    const box = await page.getByRole("button", { name, exact: true }).boundingBox();
    assert.ok(tray && box && box.y >= tray.y - 1 && box.y + box.height <= tray.y + tray.height);
  }
});

test("REWIND outlasts a reload", async (t) => {
  const page = await visit(t, cloak);
  await say(page, "south", "east", "east", "east", "north", "rewind");
  const before = await page.getByRole("log").innerText();
  assert.match(before, /Rewound/);
  assert.equal(await (await go(page, cloak)).getByRole("log").innerText(), before);
});
