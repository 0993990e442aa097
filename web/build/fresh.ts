// Fails if the committed pages are older than their sources.

import { readFileSync } from "node:fs";
import { hashOfInputs, STAMP } from "./inputs";

if (readFileSync(STAMP, "utf8").trim() !== hashOfInputs()) {
  console.error("web/dist is older than its sources: run `npm run build` in web/");
  process.exit(1);
}
