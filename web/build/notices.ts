// The notices that the licences of the code in a page require. Crates' need cargo-about on the PATH.

import { getProjectLicenses } from "generate-license-file";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { WEB } from "./inputs";

interface Crate {
  name: string;
  manifest_path: string;
}

interface About {
  licenses: { text: string; used_by: { crate: Crate }[] }[];
}

const notice = (names: string[], text: string): string =>
  `${names.join(", ")}:\n\n${text.trim()}\n`;

/** What cargo-about gives for a licence that it does not find in the crate. */
const BLANK = /<year>|<copyright holders?>|<owner>/i;

/** The crate's own files of licence, whole. */
function ownNotice({ name, manifest_path }: Crate): string {
  const folder = dirname(manifest_path);
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying)/i.test(file));
  if (files.length === 0) throw new Error(`${name} has no file of licence.`);
  const texts = files.sort().map((file) => readFileSync(join(folder, file), "utf8"));
  return notice([name], texts.join("\n"));
}

function ofCrates(): string[] {
  const json = execFileSync("cargo", ["about", "generate", "--format", "json", "--offline"], {
    cwd: join(WEB, "core"),
    encoding: "utf8",
    maxBuffer: 1 << 26,
  });
  const { licenses }: About = JSON.parse(json);
  return licenses.flatMap(({ text, used_by }) => {
    const crates = used_by.map((it) => it.crate).filter((it) => !it.name.startsWith("advc"));
    if (BLANK.test(text)) return crates.map(ownNotice);
    return crates.length > 0 ? notice([...new Set(crates.map((it) => it.name))], text) : [];
  });
}

async function ofPackages(bundled: string[]): Promise<string[]> {
  const licences = await getProjectLicenses(join(WEB, "package.json"));
  return licences.flatMap(({ content, dependencies }) => {
    const names = bundled.filter((name) => dependencies.some((it) => it.startsWith(`${name}@`)));
    return names.length > 0 ? notice(names, content) : [];
  });
}

/** Both pages have the same crates, and to find their licences is slow. */
let crates: string[] | undefined;

/** As an element that is never shown. */
export async function notices(bundled: string[]): Promise<string> {
  const own = notice(["advc"], readFileSync(join(WEB, "..", "LICENSE"), "utf8"));
  const rust =
    "The Rust standard library:\n\nCopyright (c) The Rust Project Contributors. It has the MIT licence, as above.\n";
  const all = [own, rust, ...(crates ??= ofCrates()), ...(await ofPackages(bundled))];
  return `<script id="licences" type="text/plain">\n${all.join("\n\n").replaceAll("\r", "")}</script>`;
}
