// How the HTML report behaves in a browser.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { found, open, report, shownIds, textsOf, times } from "./support.js";

const MARKUP = "</script><!--<img src=x onerror=document.title='x'><marquee>";
const PAIRS = [
  { topic: "中文", reference: "渡轮已经离港", changed: "渡轮还没离港" },
  { topic: "ไทย", reference: "เรือออกจากท่าแล้ว", changed: "เรือออกจากที่แล้ว" },
  { topic: "हिन्दी", reference: "नाव घाट से निकल गई", changed: "नाव घाट से नकल गई" },
  { topic: "العربية", reference: "غادرت العبارة الميناء", changed: "وصلت العبارة الميناء" },
  { topic: MARKUP, reference: "the ferry has left the pier", changed: `the ${MARKUP} has left` },
];

/** Sixty segments, of which those that `isChanged` picks are wrong. */
function system(isChanged) {
  return times(60, (row) => {
    const { topic, reference, changed } = PAIRS[row % PAIRS.length];
    const prediction = isChanged(row) ? changed : reference;
    return { id: `s${row}`, topic, source: `source ${row}`, reference, prediction };
  });
}

const candidate = system((row) => row < 40);
candidate[59].prediction = "";
const comparison = report("compare base.jsonl =new.jsonl -m chrf,cer --group-by topic", {
  "base.jsonl": system((row) => row === 50),
  "=new.jsonl": candidate,
});

// Class 0 has 100 rows, of which 90 are taken for "unknown"; 44 more classes are right.
const labels = report("classify labels.jsonl", {
  "labels.jsonl": [
    ...times(100, (row) => ({ gold: "c0", pred: row < 90 ? "unknown" : "c0" })),
    ...times(44 * 3, (row) => ({ gold: `c${1 + (row % 44)}`, pred: `c${1 + (row % 44)}` })),
    { gold: "c1", pred: "rare" },
  ],
});

test("a row has its id, group, source, reference, and each system's output and score", async (t) => {
  const page = await open(t, comparison);
  await page.getByLabel("Search").fill("source 35");
  assert.deepEqual(await textsOf(page, "article h3 bdi"), ["s35", "中文", "length 0-9"]);
  assert.deepEqual(await textsOf(page, "article .label bdi"), ["base", "=new"]);
  const texts = ["source 35", "渡轮已经离港", "渡轮已经离港", "渡轮还没离港"];
  assert.deepEqual(await textsOf(page, "article p.text"), texts);
  assert.deepEqual(await textsOf(page, "article mark"), ["已经", "还没"]);
  await page.selectOption("[name=score]", "cer");
  assert.deepEqual(await textsOf(page, "article .value"), ["0.00 ", "33.33 +33.33"]);
  assert.deepEqual(await textsOf(page, ".chosen :is(del, mark)"), ["已经", "还没"]);
});

test("segments are sorted, filtered and paged, and the page stays short", async (t) => {
  const page = await open(t, comparison);
  const height = () => page.evaluate(() => document.documentElement.scrollHeight);
  const before = await height();
  assert.equal((await shownIds(page))[0], "s59");
  await page.selectOption("[name=order]", "gained");
  assert.equal((await shownIds(page))[0], "s50");
  await page.selectOption("[name=order]", "input");
  await page.getByRole("button", { name: "Next" }).first().click();
  assert.equal((await shownIds(page))[0], "s20");
  await page.selectOption("[name=fault]", "empty");
  assert.deepEqual(await shownIds(page), ["s59"]);
  await page.click("#clear");
  for (const [text, count] of [
    ["还没", 9],
    ["ที่แล้ว", 8],
    ["नकल", 8],
    ["وصلت", 8],
    ["FERRY", 12],
  ]) {
    await page.getByLabel("Search").fill(text);
    assert.equal(await found(page), count, text);
  }
  await page.click("#clear");
  assert.equal(await found(page), 60);
  assert.ok((await height()) < 1.2 * before);
});

test("a click on a group, a length, a bar, an error or a word shows its segments", async (t) => {
  const page = await open(t, comparison);
  await page.locator("#by-group").getByRole("button", { name: "ไทย" }).first().click();
  assert.equal(await found(page), 12);
  const firstLength = page.locator("#by-length tbody tr").first();
  await firstLength.locator("button").first().click();
  assert.equal(await found(page), Number(await firstLength.locator(".number").textContent()));
  for (const bar of await page.locator(".bars :enabled").all()) {
    await bar.click();
    const [, count] = (await bar.getAttribute("title")).match(/(\d+) segment/);
    assert.equal(await found(page), Number(count));
  }
  await page.locator("#errors details").last().getByRole("button", { name: "→" }).first().click();
  assert.equal(await found(page), 8);
  await page.locator("#ngrams").getByRole("button", { name: "ferry", exact: true }).click();
  assert.equal(await found(page), 9);
});

test("users' text stays text, and no vowel sign is parted from its letter", async (t) => {
  const page = await open(t, comparison);
  await page.getByLabel("Search").fill("<marquee> has");
  assert.equal(await page.locator(".chosen p.text").first().textContent(), PAIRS[4].changed);
  assert.equal(await page.locator("img, marquee").count(), 0);
  assert.equal(await page.title(), "base, =new: chrf, cer · textgauge");
  await page.selectOption("[name=score]", "cer");
  await page.getByLabel("Search").fill("ที่แล้ว");
  assert.match(await page.locator(".chosen p.text").first().textContent(), /^เรือออกจากที่แล้ว$/);
  assert.equal(
    await page.locator(".chosen mark.deleted").first().getAttribute("title"),
    "reference: า",
  );
});

test("the summary copies as a table, and exports as CSV and LaTeX", async (t) => {
  const page = await open(t, comparison, { permissions: ["clipboard-read", "clipboard-write"] });
  await page.click("#copy");
  await page.getByText("Copied").waitFor();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  assert.match(copied, /^rank\tsystem\tchrf\tcer ↓\n1\tbase\t.*\n2\t'=new\t/);
  for (const [name, wanted] of [
    ["CSV", /^rank,system,chrf,.*\n1,base,9/],
    ["LaTeX", /\nbase & \\textbf/],
  ]) {
    const download = page.waitForEvent("download");
    await page.getByRole("button", { name }).click();
    assert.match(readFileSync(await (await download).path(), "utf8"), wanted);
  }
});

test("dots lie where their axis says", async (t) => {
  const page = await open(t, comparison);
  const { ticks, dots, values } = await page
    .locator(".dots")
    .first()
    .evaluate((plot) => {
      const middle = (it) => it.getBoundingClientRect().x + it.getBoundingClientRect().width / 2;
      const labels = [...plot.querySelector(".axis").children];
      return {
        ticks: labels.map((it) => ({ x: middle(it), value: Number(it.textContent) })),
        dots: Array.from(plot.querySelectorAll(".track b"), middle),
        values: Array.from(plot.querySelectorAll(".value"), (it) => Number(it.textContent)),
      };
    });
  const pixelsPerPoint = (ticks[1].x - ticks[0].x) / (ticks[1].value - ticks[0].value);
  for (const system of [0, 1]) {
    const wanted = ticks[0].x + (values[system] - ticks[0].value) * pixelsPerPoint;
    assert.ok(Math.abs(dots[system] - wanted) < 2);
  }
});

test("group tables fit a desktop, keep their names on a phone, and need no colour", async (t) => {
  const page = await open(t, comparison, { width: 1024 });
  const table = page.locator("#by-group .scroll").first();
  assert.ok(await table.evaluate((it) => it.scrollWidth <= it.clientWidth));
  assert.match(await table.locator(".worse").first().textContent(), /‡/);
  await page.setViewportSize({ width: 320, height: 700 });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
  const nameAt = async () => (await table.locator("td.name").first().boundingBox()).x;
  const before = await nameAt();
  await table.evaluate((it) => it.scrollBy(500, 0));
  assert.ok(await table.evaluate((it) => it.scrollLeft > 0));
  assert.equal(await nameAt(), before);
});

test("no row vanishes from a large matrix, and its cells lead to their rows", async (t) => {
  const page = await open(t, labels);
  const counts = await textsOf(page, ".matrix td button");
  assert.equal(
    counts.reduce((sum, count) => sum + Number(count), 0),
    233,
  );
  for (const [cell, count] of [
    ["c0, predicted unknown", 90],
    ["c1, predicted other", 1],
    ["other, predicted other", 18],
  ]) {
    const button = page.locator(`[title$="gold ${cell}"] button`);
    await button.click();
    assert.deepEqual([Number(await button.textContent()), await found(page)], [count, count]);
  }
  await page.locator(".classes").getByRole("button", { name: "100", exact: true }).click();
  assert.equal(await found(page), 100);
});

test("the matrix has a contrast of 4.5 in light and in dark", async (t) => {
  const page = await open(t, labels);
  const lowestContrast = (cells) => {
    const canvas = document.createElement("canvas").getContext("2d");
    const luminance = (colour) => {
      canvas.fillStyle = colour;
      canvas.fillRect(0, 0, 1, 1);
      const linear = (byte) => ((byte / 255 + 0.055) / 1.055) ** 2.4;
      const [red, green, blue] = Array.from(canvas.getImageData(0, 0, 1, 1).data, linear);
      return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
    };
    const styles = cells.map((cell) => getComputedStyle(cell));
    const ratios = styles.map((it) => luminance(it.color) / luminance(it.backgroundColor));
    return Math.min(...ratios.map((ratio) => Math.max(ratio, 1 / ratio)));
  };
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    const lowest = await page.locator(".matrix td[title]").evaluateAll(lowestContrast);
    assert.ok(lowest >= 4.5 && lowest < 21, `${colorScheme}: ${lowest}`);
  }
});

test("paper keeps the shades and the right-hand columns", async (t) => {
  const page = await open(t, labels);
  const pdf = await page.pdf({ format: "A4" });
  const read = (tool, ...flags) =>
    execFileSync(tool, [...flags, "-"], { input: pdf, maxBuffer: 1e8 });
  const text = read("pdftotext", "-layout", "-").toString();
  assert.match(text, /^ *other +18$/m);
  const shade = await page.locator('[title$="predicted unknown"]').evaluate((cell) => {
    const channels = getComputedStyle(cell).backgroundColor.match(/[\d.]+/g);
    return channels.map((share) => Math.round(255 * share));
  });
  const pixels = read("pdftoppm", "-r", "60");
  assert.ok(pixels.includes(Buffer.from([...shade, ...shade, ...shade])), `${shade}`);
});

test("many systems become rows, so that a table of groups still fits", async (t) => {
  const names = times(9, (position) => `system-number-${position}.jsonl`);
  const files = Object.fromEntries(
    names.map((name, at) => [name, system((row) => row < 50 - 5 * at)]),
  );
  const address = report(`leaderboard ${names.join(" ")} -m chrf --group-by topic`, files);
  const page = await open(t, address, { width: 1024 });
  const table = page.locator("#by-group .scroll");
  assert.ok(await table.evaluate((it) => it.scrollWidth <= it.clientWidth));
  await table.getByRole("button", { name: "ไทย (12)" }).click();
  assert.equal(await found(page), 12);
  // The leaderboard has turned the systems round, and each still has its own output.
  await page.getByLabel("Search").fill("s11");
  assert.equal((await textsOf(page, ".output .label bdi"))[0], "system-number-8");
  const outputs = await textsOf(page, ".output p.text");
  assert.deepEqual(outputs.slice(0, 2), [PAIRS[1].reference, PAIRS[1].changed]);
});

test("an answer is shown with what was extracted, which can be searched", async (t) => {
  const answers = ["So the answer is 12.", "No idea."].map((prediction) => ({
    prediction,
    reference: "21",
  }));
  const page = await open(t, report("answer answers.jsonl", { "answers.jsonl": answers }));
  assert.deepEqual(await textsOf(page, "article:first-child .findings bdi"), ["12", "21", "wrong"]);
  await page.getByLabel("Search").fill("no-answer");
  assert.deepEqual(await shownIds(page), ["2"]);
});

test("a curve gives the threshold at each point", async (t) => {
  const scores = [0.9, 0.8, 0.35, 0.1].map((p, row) => ({ gold: [1, 0, 1, 0][row], p }));
  const page = await open(t, report("classify p.jsonl --score-field p", { "p.jsonl": scores }));
  const plot = page.locator("svg rect").first();
  const { width } = await plot.boundingBox();
  await plot.hover({ position: { x: width / 2, y: 5 }, force: true });
  const wanted = "threshold 0.35: precision 66.67, recall 100.00, false positive rate 50.00";
  assert.equal(await page.textContent("output"), wanted);
  await page.getByLabel("Threshold").press("Home");
  assert.match(await page.textContent("output"), /^threshold 0.9: precision 100.00/);
});

test("a tagger's counts lead to their sentences", async (t) => {
  const sentences = [
    { gold: ["B-PER", "I-PER", "B-LOC"], pred: ["B-PER", "O", "B-LOC"] },
    { gold: ["B-PER"], pred: ["B-PER"] },
  ];
  const page = await open(t, report("entities tags.jsonl", { "tags.jsonl": sentences }));
  await page.locator("[data-filter*='PER, missed']").click();
  assert.deepEqual(await shownIds(page), ["1"]);
  assert.deepEqual(await textsOf(page, "article :is(del, mark)"), ["PER", "PER"]);
});

test("20,000 segments of five systems are all there, a page at a time", async (t) => {
  const names = times(5, (system) => `big${system}.jsonl`);
  const records = times(20_000, (row) => ({ prediction: `n${row}`, judge: row % 7 }));
  const files = Object.fromEntries(names.map((name) => [name, records]));
  const page = await open(t, report(`score ${names.join(" ")} --external judge`, files));
  assert.equal(await found(page), 20_000);
  await page.getByLabel("Search").fill("20000");
  assert.deepEqual(await shownIds(page), ["20000"]);
  assert.ok((await page.locator("*").count()) < 3000);
});

test("past its limit the page says what it holds, which includes the worst", async (t) => {
  const records = times(55_000, (row) => ({ judge: row % 100 === 0 ? 0 : 1 }));
  const page = await open(
    t,
    report("score many.jsonl --external judge", { "many.jsonl": records }),
  );
  assert.match(await page.textContent("#segments .notice"), /holds 50\d\d\d of the 55000 segments/);
  await page.locator(".bars :enabled").first().click();
  assert.equal(await found(page), 550);
});
