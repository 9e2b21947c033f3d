// Writes reports with the program that `cargo test` has built, and opens them in Chromium.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const built = fileURLToPath(new URL("../../../target/debug/textgauge", import.meta.url));
const program = process.env.TEXTGAUGE ?? built;
const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
const folder = mkdtempSync(join(tmpdir(), "textgauge-"));
const scriptErrors = [];
let reports = 0;

after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
  assert.deepEqual(scriptErrors, []);
});

/** Writes `files`, each a list of records, and runs a `command` on them. Gives the page's address. */
export function report(command, files) {
  for (const [name, records] of Object.entries(files)) {
    writeFileSync(join(folder, name), records.map((it) => `${JSON.stringify(it)}\n`).join(""));
  }
  reports += 1;
  const page = join(folder, `${reports}.html`);
  const words = [...command.split(" "), "--html", page, "--resamples", "100"];
  const run = spawnSync(program, words, { cwd: folder, encoding: "utf8" });
  assert.equal(run.status, 0, run.stderr ?? run.error);
  return pathToFileURL(page).href;
}

/** Opens a report until the end of a `test`. */
export async function open(test, address, { width = 1280, ...options } = {}) {
  const page = await browser.newPage({ viewport: { width, height: 800 }, ...options });
  page.on("pageerror", (error) => scriptErrors.push(error.message));
  test.after(() => page.close());
  await page.goto(address);
  return page;
}

export function times(count, make) {
  return Array.from({ length: count }, (_, position) => make(position));
}

export function textsOf(page, selector) {
  return page.locator(selector).allTextContents();
}

/** The number of segments that pass the explorer's filters. */
export async function found(page) {
  return Number.parseInt((await page.textContent("#found")).replaceAll(",", ""), 10);
}

/** The ids of the rows on the explorer's page. */
export function shownIds(page) {
  return textsOf(page, "article h3 > bdi");
}
