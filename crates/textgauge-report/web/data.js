// The segments that the page holds, and how to read their scores.

const data = JSON.parse(document.getElementById("data")?.textContent ?? "{}");

export const { systems = [], scores = [], segments = [], ngrams } = data;

// A leaderboard sorts the systems after their outputs were kept.
for (const [row, segment] of segments.entries()) {
  segment.row = row;
  segment.outputs = systems.map((system) => segment.outputs[system.position]);
}

/** A system's score on a segment; NaN if it is undefined. */
export function scoreOf(segment, system, score) {
  return segment.outputs[system].scores[score.position] ?? Number.NaN;
}

/** A number that is the higher, the better `value` is. */
export function merit(score, value) {
  return { higher: value, lower: -value, "nearer to 1": -Math.abs(value - 1) }[score.better];
}

/** A value as the tables show it. */
export function shown(score, value) {
  if (Number.isNaN(value)) {
    return "–";
  }
  return score.isPercent
    ? (100 * value).toFixed(2)
    : value.toFixed(Number.isInteger(value) ? 0 : 4);
}

/** A difference, with its sign. */
export function signed(score, difference) {
  return (difference > 0 ? "+" : "") + shown(score, difference);
}

/** The labels on the gold side of an output's row. */
export function goldOf({ right, missed }) {
  return [...right, ...missed].sort();
}
