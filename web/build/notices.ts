// The notices that the licences of the code in a page require. Crates' need cargo-about on the PATH.

import { getProjectLicenses } from "generate-license-file";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { WEB } from "./inputs";

interface About {
  licenses: { text: string; used_by: { crate: { name: string } }[] }[];
}

const notice = (names: string[], text: string): string =>
  `${names.join(", ")}:\n\n${text.trim()}\n`;

function ofCrates(): string[] {
  const json = execFileSync("cargo", ["about", "generate", "--format", "json", "--offline"], {
    cwd: join(WEB, "core"),
    encoding: "utf8",
    maxBuffer: 1 << 26,
  });
  const { licenses }: About = JSON.parse(json);
  return licenses.flatMap(({ text, used_by }) => {
    const names = used_by.map((it) => it.crate.name).filter((name) => !name.startsWith("advc"));
    return names.length > 0 ? notice([...new Set(names)], text) : [];
  });
}

async function ofPackages(bundled: string[]): Promise<string[]> {
  const licences = await getProjectLicenses(join(WEB, "package.json"));
  return licences.flatMap(({ content, dependencies }) => {
    const names = bundled.filter((name) => dependencies.some((it) => it.startsWith(`${name}@`)));
    return names.length > 0 ? notice(names, content) : [];
  });
}

/** As an element that is never shown. */
export async function notices(bundled: string[]): Promise<string> {
  const own = notice(["advc"], readFileSync(join(WEB, "..", "LICENSE"), "utf8"));
  const rust =
    "The Rust standard library:\n\nCopyright (c) The Rust Project Contributors. It has the MIT licence, as above.\n";
  const all = [own, rust, ...ofCrates(), ...(await ofPackages(bundled))];
  return `<script id="licences" type="text/plain">\n${all.join("\n\n").replaceAll("\r", "")}</script>`;
}
