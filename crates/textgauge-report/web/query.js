// Finds and sorts the segments that a view asks for.

import { merit, scoreOf, segments } from "./data.js";

/** Each order, with a key that is lowest for the first segment. Some need two systems. */
export const ORDERS = {
  lost: { title: "lost most", isPaired: true, key: (segment, view) => gainOf(segment, view) },
  gained: { title: "gained most", isPaired: true, key: (segment, view) => -gainOf(segment, view) },
  worst: { title: "worst", key: (segment, view) => meritOf(segment, view.system, view) },
  best: { title: "best", key: (segment, view) => -meritOf(segment, view.system, view) },
  input: { title: "as in the input", key: (segment) => segment.row },
};

/** The segments that pass the filters of `view`, in its order. Undefined scores come last. */
export function findSegments(view) {
  const tests = [
    view.group !== null && ((segment) => (segment.group ?? "") === view.group),
    view.length !== null && ((segment) => segment.length === view.length),
    view.fault !== null && ((segment) => hasFault(segment, view)),
    view.clicked && testOfClick(view.clicked),
    view.text && testOfText(folded(view.text)),
  ].filter(Boolean);
  const found = segments.filter((segment) => tests.every((test) => test(segment)));
  const keyed = found.map((segment) => {
    const key = ORDERS[view.order].key(segment, view);
    return { segment, key: Number.isNaN(key) ? Number.MAX_VALUE : key };
  });
  return keyed.sort((a, b) => a.key - b.key).map(({ segment }) => segment);
}

function meritOf(segment, system, { score }) {
  return merit(score, scoreOf(segment, system, score));
}

function gainOf(segment, view) {
  return meritOf(segment, view.system, view) - meritOf(segment, view.against, view);
}

function hasFault(segment, { fault, shownSystems }) {
  return shownSystems.some((system) => segment.outputs[system].faults?.includes(fault));
}

function folded(text) {
  return text.normalize("NFKC").toLowerCase();
}

function testOfText(wanted) {
  return (segment) => {
    segment.searched ??= folded(textsOf(segment).join("\n"));
    return segment.searched.includes(wanted);
  };
}

function textsOf({ id, group, source, references, outputs }) {
  const labels = outputs.flatMap((output) => Object.values(output.classes ?? {}).flat());
  const answers = outputs.flatMap((it) => it.figures ?? []).filter((it) => typeof it !== "number");
  return [id, group, source, references, outputs.map((it) => it.texts), labels, answers].flat(2);
}

/** The test for what was clicked: an error or an n-gram, a bar, a class, or a cell of a matrix. */
function testOfClick(clicked) {
  const classesOf = (segment) => segment.outputs[clicked.system].classes;
  if (clicked.rows) {
    const rows = new Set(clicked.rows);
    return (segment) => rows.has(segment.row);
  }
  if (clicked.between) {
    const [low, high] = clicked.between;
    return (segment) => {
      const value = scoreOf(segment, clicked.system, clicked.score);
      return value >= (low ?? -Infinity) && value < (high ?? Infinity);
    };
  }
  if (clicked.outcomes) {
    return (segment) =>
      clicked.outcomes.some((it) => classesOf(segment)[it].includes(clicked.class));
  }
  // The last row and column of a matrix stand for the labels that have none of their own.
  const placeOf = (label) => (clicked.labels.includes(label) ? label : null);
  const [gold, predicted] = clicked.cell;
  return (segment) => {
    const { right, missed, spurious } = classesOf(segment);
    return (
      placeOf(right[0] ?? missed[0]) === gold && placeOf(right[0] ?? spurious[0]) === predicted
    );
  };
}
