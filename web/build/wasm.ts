// Compiles the core for a page.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { compress } from "lzma1";
import { toText } from "../src/packing";
import { WEB } from "./inputs";

const CORE = join(WEB, "core");
const TARGET = "wasm32-unknown-unknown";
/** As much as the main thread of a program has. */
const STACK = 8 << 20;

function cargo(...args: string[]): string {
  // Panics name source files, and a page should not say where its builder keeps them.
  const registries = join(process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "registry", "src");
  const folders = [join(WEB, ".."), ...readdirSync(registries).map((it) => join(registries, it))];
  const flags = folders.map((folder) => `--remap-path-prefix=${folder}=`);
  flags.push(`-Clink-arg=-zstack-size=${STACK}`, "-Clink-arg=--compress-relocations");
  const env = { ...process.env, CARGO_ENCODED_RUSTFLAGS: flags.join("\x1f") };
  return execFileSync("cargo", [...args, "--target", TARGET], {
    cwd: CORE,
    env,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  });
}

/** The module for a page, which has a profile of its own name. Gzip would leave it a third larger. */
export function packedModule(page: string): string {
  execFileSync("cargo", ["fetch", "--target", TARGET], { cwd: CORE });
  const features = page === "studio" ? ["--features", page] : [];
  cargo("build", "--profile", page, ...features, "--target-dir", "target");
  return toText(compress(readFileSync(join(CORE, "target", TARGET, page, "advc_web.wasm")), 9));
}
