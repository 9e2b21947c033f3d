// One segment, as the explorer shows it.

import { goldOf, merit, scoreOf, shown, signed, systems } from "./data.js";
import { element, isolated, visible } from "./dom.js";
import { decodeMarks, painted, struck } from "./marks.js";

/** The element for a `segment`, with the score and the systems that `view` has chosen. */
export function segmentRow(segment, view) {
  const facts = [segment.group, segment.length && `length ${segment.length}`].filter(Boolean);
  const heading = element(
    "h3",
    {},
    isolated(segment.id),
    facts.map((fact) => element("small", {}, isolated(fact))),
  );
  const outputs = view.shownSystems.map((system) => outputLine(segment, system, view));
  return element("article", { className: "card" }, heading, inputLines(segment, view), outputs);
}

function line(className, label, content, value) {
  return element(
    "div",
    { className: `line ${className}` },
    element("span", { className: "label" }, label),
    element("div", { className: "content" }, content),
    value,
  );
}

function paragraph(nodes) {
  return element("p", { className: "text", dir: "auto" }, nodes);
}

function remark(...content) {
  return element("p", { className: "remark" }, ...content);
}

/** A marked text, and under it the original if the metric compared something else. */
function markedText(written, decoded, reference) {
  const original = decoded.isRewritten ? remark("as written: ", isolated(written)) : null;
  return [paragraph(painted(decoded, reference)), original];
}

/** The marks on an output, and on the reference that it matched, if it has any. */
function marksOf(segment, system, score) {
  const output = segment.outputs[system];
  const marks = output.marks?.[score.marks?.position];
  if (!marks) {
    return null;
  }
  const [matched, inOutput, inReference] = marks;
  return {
    matched,
    output: decodeMarks(output.texts[0], inOutput),
    reference: decodeMarks(segment.references[matched] ?? "", inReference),
  };
}

/** The source and the references, which have the marks of the chosen system. */
function inputLines(segment, { system, score }) {
  const lines = [];
  if (segment.source) {
    lines.push(line("source", "source", paragraph(visible(segment.source))));
  }
  const marks = marksOf(segment, system, score);
  for (const [position, text] of segment.references.entries()) {
    const label = segment.references.length > 1 ? `reference ${position + 1}` : "reference";
    const decoded = marks?.matched === position ? marks.reference : decodeMarks(text);
    lines.push(line("reference", label, markedText(text, decoded)));
  }
  const { classes } = segment.outputs[system];
  if (classes) {
    lines.push(line("reference", "gold", paragraph(visible(goldOf(classes).join(", ")))));
  }
  return lines;
}

function outputLine(segment, system, view) {
  const output = segment.outputs[system];
  const marks = marksOf(segment, system, view.score);
  const figures = figuresOf(output, view.score);
  const faults = (output.faults ?? []).map((name) => element("b", { className: "fault" }, name));
  // An extracted answer comes before the long text that it is from, and counts come after.
  const findings = figures.filter(({ values }) => typeof values[0] !== "number");
  const counts = figures.filter(({ values }) => typeof values[0] === "number" && values[0] !== 0);
  const content = [
    findings.length > 0 ? element("p", { className: "findings" }, findings.map(figure)) : null,
    ...outputTexts(output, marks, view.score),
    output.classes && paragraph(paintedClasses(output.classes)),
    counts.length + faults.length > 0 ? remark(faults, counts.map(figure)) : null,
  ];
  const className = system === view.system ? "output chosen" : "output";
  const name = isolated(systems.length > 1 ? systems[system].name : "output");
  const hasChoice = marks && segment.references.length > 1;
  const matched = hasChoice ? element("small", {}, `ref ${marks.matched + 1}`) : null;
  return line(className, [name, " ", matched], content, scoreCell(segment, system, view));
}

/** The output, then any further samples, each of which opens on a click. */
function outputTexts({ texts }, marks, score) {
  if (texts.length === 0) {
    return [];
  }
  const aligned = score.marks?.style === "edits" ? marks?.reference : null;
  const samples = texts.slice(1).map((text, position) => {
    const title = element("summary", {}, `sample ${position + 2}`);
    return element("details", {}, title, paragraph(visible(text)));
  });
  return [...markedText(texts[0], marks?.output ?? decodeMarks(texts[0]), aligned), ...samples];
}

function paintedClasses({ right, missed, spurious }) {
  const nodes = [
    ...right.map(isolated),
    ...missed.map((label) => struck(label, true)),
    ...spurious.map((label) => element("mark", { className: "extra" }, isolated(label))),
  ];
  return nodes.flatMap((node) => [node, " "]);
}

/** Such as the counts behind an error rate, or the answer that was extracted from each sample. */
function figuresOf(output, score) {
  return score.figures.map((name, position) => ({
    name: name.replaceAll("_", " "),
    values: [output.figures?.[score.firstFigure + position] ?? null].flat(),
  }));
}

function figure({ name, values }) {
  const text = values.map((value) => value ?? "none").join(" | ");
  return element("span", {}, `${name}: `, isolated(text));
}

/** A system's score, and how it differs from that of the system that it is set against. */
function scoreCell(segment, system, { score, against }) {
  const own = scoreOf(segment, system, score);
  const other = scoreOf(segment, against, score);
  const gain = merit(score, own) - merit(score, other);
  const className = gain > 0 ? "better" : "worse";
  const difference = gain ? element("small", { className }, signed(score, own - other)) : null;
  return element("span", { className: "value" }, shown(score, own), " ", difference);
}
