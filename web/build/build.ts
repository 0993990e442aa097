// Rebuilds dist/. It needs a Rust that has the target wasm32-unknown-unknown.

import { build } from "esbuild";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { hashOfInputs, STAMP, WEB } from "./inputs";
import { notices } from "./notices";
import { packedModule } from "./wasm";

const ENDS_ELEMENT = /<!--|<\/script/i;

const read = (path: string): string => readFileSync(join(WEB, path), "utf8");

/** The code, and the npm packages in it. */
async function bundle(
  entry: string,
  define: Record<string, string> = {},
): Promise<[string, string[]]> {
  const { outputFiles, metafile } = await build({
    absWorkingDir: WEB,
    entryPoints: [`src/${entry}`],
    bundle: true,
    minify: true,
    write: false,
    metafile: true,
    target: ["chrome111", "firefox113", "safari16.4"],
    define,
  });
  // The Markdown reader has this in its patterns, where the escape means the same.
  const code = outputFiles.map((file) => file.text.replaceAll("<!--", "\\x3c!--")).join("");
  if (ENDS_ELEMENT.test(code)) throw new Error(`${entry} would end its own element`);
  const names = Object.keys(metafile.inputs).flatMap(
    (path) => /^node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? [],
  );
  return [code, [...new Set(names)].sort()];
}

const [worker] = await bundle("worker.ts");

async function buildPage(page: string): Promise<void> {
  const [script, packages] = await bundle(`${page}/main.ts`, { WORKER: JSON.stringify(worker) });
  const core = await packedModule(page);
  if (ENDS_ELEMENT.test(core)) throw new Error("the module would end its own element");
  const parts: Record<string, string> = {
    head: read("src/head.html"),
    game: read("src/game/game.html"),
    style: `<style>${(await bundle(`${page}/page.css`))[0]}</style>`,
    script: `<script>${script}</script>`,
    core: `<script id="core" type="text/plain">${core}</script>`,
    credits: await notices(packages),
  };
  const fill = (whole: string, name: string): string => parts[name] ?? whole;
  const html = read(`src/${page}/page.html`).replace(/<!-- (\w+) -->/g, fill);
  writeFileSync(join(WEB, "dist", `${page}.html`), html);
  console.log(`dist/${page}.html: ${Buffer.byteLength(html)} bytes`);
}

await Promise.all(["player", "studio"].map(buildPage));
writeFileSync(STAMP, `${hashOfInputs()}\n`);
