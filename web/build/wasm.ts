// Compiles the core for a page. Packing it needs xz on the PATH.

import { execFile, execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { toText } from "../src/packing";
import { WEB } from "./inputs";

const CORE = join(WEB, "core");
const TARGET = "wasm32-unknown-unknown";
/** As much as the main thread of a program has. */
const STACK = 8 << 20;

async function cargo(...args: string[]): Promise<void> {
  // Panics name source files, and a page should not say where its builder keeps them.
  const registries = join(process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "registry", "src");
  const folders = [join(WEB, ".."), ...readdirSync(registries).map((it) => join(registries, it))];
  const flags = folders.map((folder) => `--remap-path-prefix=${folder}=`);
  flags.push(`-Clink-arg=-zstack-size=${STACK}`, "-Clink-arg=--compress-relocations");
  const env = { ...process.env, CARGO_ENCODED_RUSTFLAGS: flags.join("\x1f") };
  await promisify(execFile)("cargo", [...args, "--target", TARGET], { cwd: CORE, env });
}

/** The module for a page, which has a profile of its own name. Gzip would leave it a third larger. */
export async function packedModule(page: string): Promise<string> {
  execFileSync("cargo", ["fetch", "--target", TARGET], { cwd: CORE });
  const features = page === "studio" ? ["--features", page] : [];
  await cargo("build", "--profile", page, ...features, "--target-dir", "target");
  const input = readFileSync(join(CORE, "target", TARGET, page, "advc_web.wasm"));
  const options = ["--format=lzma", "--lzma1=preset=9e,dict=4MiB,pb=0"];
  return toText(execFileSync("xz", options, { input, maxBuffer: input.length }));
}
