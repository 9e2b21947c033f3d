// Paints the marks that explorer/marks.rs has worked out.

import { element, visible } from "./dom.js";

const MARK_NAMES = {
  s: "substituted",
  d: "deleted",
  i: "inserted",
  x: "extra",
  m: "moved",
  l: "lacking",
};

/**
 * Reads marks such as "4x3 0m2": skip 4, mark 3 as extra, and the next 2 as moved. They lie on the
 * text as it was `written`, unless a bar and the text as it was compared follow.
 */
export function decodeMarks(written, encoded = "") {
  const [, marks, asCompared] = encoded.match(/^([^|]*)(?:\|(.*))?$/s);
  const text = asCompared ?? written;
  let end = 0;
  const runs = Array.from(marks.matchAll(/(\d+)(\D)(\d+)/g), ([, skipped, letter, length]) => {
    const start = end + Number(skipped);
    end = start + Number(length);
    return { name: MARK_NAMES[letter], start, end, text: text.slice(start, end) };
  });
  return { text, runs, isRewritten: asCompared !== undefined };
}

/**
 * A decoded text as nodes. An output that is given its `reference` also shows, struck out, the words
 * that it replaced or deleted. If any would stand inside a word, they are only tooltips, since they
 * would part letters that are written joined, or a letter from its vowel sign.
 */
export function painted(output, reference) {
  const { text, runs } = output;
  const lost = reference?.runs.values();
  const strikes = lost && !cutsWords(output) && !cutsWords(reference);
  const nodes = [];
  let done = 0;
  for (const { name, start, end, text: own } of runs) {
    const instead = name === "substituted" || name === "deleted" ? lost?.next().value.text : null;
    nodes.push(visible(text.slice(done, start)));
    if (instead && strikes) {
      nodes.push(struck(instead, name === "deleted"));
    }
    if (own || !strikes) {
      const title = instead ? `reference: ${instead}` : "";
      nodes.push(element("mark", { className: name, title }, visible(own)));
    }
    done = end;
  }
  return [...nodes, visible(text.slice(done))];
}

/** Words of the reference that an output lacks. */
export function struck(text, isDeleted) {
  const words = text.trim() ? visible(text) : "␣";
  return element("del", { className: isDeleted ? "deleted" : "" }, words);
}

/** Whether a mark starts or ends inside a word. A Chinese character or a kana stands by itself. */
function cutsWords({ text, runs }) {
  const twoLetters = /^[[\p{L}\p{M}]--[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}]]{2}$/v;
  const isInWord = (position) => twoLetters.test(text.charAt(position - 1) + text.charAt(position));
  return runs.some(({ start, end }) => isInWord(start) || isInWord(end));
}
