// What the pages are made from. Builds differ from machine to machine, so these are compared instead.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

export const WEB = join(import.meta.dirname, "..");
export const STAMP = join(WEB, "dist", "inputs.sha256");

const INPUTS = [
  "../src",
  "../worlds",
  "../Cargo.toml",
  "build",
  "core/src",
  "core/about.toml",
  "core/Cargo.toml",
  "core/Cargo.lock",
  "package-lock.json",
  "src",
];
const LEFT_OUT = /^\.\.\/(src\/(cli|invariants|load|lsp)\/|worlds\/[^/]+\/tests\/)|\/\.[^.]/;

function filesUnder(path: string): string[] {
  if (!statSync(join(WEB, path)).isDirectory()) return [path];
  return readdirSync(join(WEB, path)).flatMap((name) => filesUnder(`${path}/${name}`));
}

export function hashOfInputs(): string {
  const hash = createHash("sha256");
  for (const path of INPUTS.flatMap(filesUnder).sort()) {
    if (LEFT_OUT.test(path)) continue;
    // A checkout on Windows has other line endings.
    hash.update(`${path}\0${readFileSync(join(WEB, path), "utf8").replaceAll("\r", "")}\0`);
  }
  return hash.digest("hex");
}
