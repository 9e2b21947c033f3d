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
 * that it replaced or deleted.
 */
export function painted({ text, runs }, reference) {
  const lost = reference?.runs.values();
  const nodes = [];
  let done = 0;
  const copyUpTo = (end) => {
    nodes.push(visible(text.slice(done, end)));
    done = end;
  };
  for (const { name, start, end, text: own } of runs) {
    if (lost && (name === "substituted" || name === "deleted")) {
      copyUpTo(Math.max(done, clusterStart(text, start)));
      nodes.push(struck(lost.next().value.text, name === "deleted"));
    }
    copyUpTo(start);
    if (own) {
      nodes.push(element("mark", { className: name }, visible(own)));
    }
    done = end;
  }
  copyUpTo(text.length);
  return nodes;
}

/** Words of the reference that an output lacks. */
export function struck(text, isDeleted) {
  const words = text.trim() ? visible(text) : "␣";
  return element("del", { className: isDeleted ? "deleted" : "" }, words);
}

/** Nothing may come between a letter and its vowel sign or accent. */
function clusterStart(text, position) {
  let start = position;
  while (start > 0 && /\p{M}/u.test(text.charAt(start))) {
    start -= 1;
  }
  return start;
}
