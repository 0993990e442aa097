import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { publish, say, visit, WORLDS } from "./harness";

const PROMPT = /^(?:>|Are you sure.*\?|Play again.*\?|Player 1, .*\):)(?: (.*))?$/gm;

/** A page fills its own lines. */
const words = (text: string): string[] => text.trim().split(/\s+/);

const tested = readdirSync(WORLDS).filter((world) => existsSync(join(WORLDS, world, "tests")));
assert.ok(tested.length >= 4);

for (const world of tested) {
  for (const name of readdirSync(join(WORLDS, world, "tests"))) {
    test(`${world}/${name} reads the same in a page`, async (t) => {
      const recorded = readFileSync(join(WORLDS, world, "tests", name), "utf8");
      // The last prompt was answered by the end of the input.
      const transcript = recorded.replace(/^# seed: 0\n/, "").replace(/> ?\n$/, "");
      const page = await visit(t, publish(join(WORLDS, world)));
      await say(page, ...[...transcript.matchAll(PROMPT)].map((match) => match[1] ?? ""));
      await page
        .locator("#log img")
        .evaluateAll((all) => all.forEach((it) => it.replaceWith(`${it.getAttribute("alt")} `)));
      const shown = await page.locator("#log .turn > *").allTextContents();
      assert.deepEqual(words(shown.join("\n")), words(transcript));
    });
  }
}
