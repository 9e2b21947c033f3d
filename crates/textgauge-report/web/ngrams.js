// The words and n-grams that one system gets right more often than another.

import { ngrams, systems } from "./data.js";
import { element, fillMenu, isolated, keepApart } from "./dom.js";

/** The top of a list of `entries`, by how far the system `leader` is ahead of `other`. */
function leadTable(noun, entries, leader, other) {
  const leadOf = ({ counts }) => counts[leader] - counts[other];
  const ahead = entries.filter((entry) => leadOf(entry) > 0);
  const top = ahead.sort((a, b) => leadOf(b) - leadOf(a)).slice(0, ngrams.length);
  const row = ({ text, counts, rows }) => {
    const button = element("button", { type: "button" }, isolated(text));
    const label = `the systems differ on “${text}”`;
    const filter = { rows, label, system: leader, against: other, order: "gained" };
    button.dataset.filter = JSON.stringify(filter);
    const score = `${counts[leader]} to ${counts[other]}`;
    return element("tr", {}, element("td", {}, button), element("td", {}, score));
  };
  const title = element("th", { colSpan: 2 }, isolated(systems[leader].name), `: ${noun}`);
  const none = element("tr", {}, element("td", { className: "faint" }, "none"));
  return element(
    "table",
    { className: "counts" },
    element("thead", {}, element("tr", {}, title)),
    element("tbody", {}, top.length > 0 ? top.map(row) : none),
  );
}

function startNgrams(section) {
  const form = section.querySelector("form");
  const { one, other } = form.elements;
  const show = (changed, unchanged) => {
    keepApart(changed, unchanged);
    const tablesOf = (leader, behind) => [
      leadTable("words", ngrams.words, leader.selectedIndex, behind.selectedIndex),
      leadTable("n-grams", ngrams.phrases, leader.selectedIndex, behind.selectedIndex),
    ];
    section
      .querySelector(".lists")
      .replaceChildren(...tablesOf(one, other), ...tablesOf(other, one));
  };
  const names = systems.slice(0, ngrams.systems).map(({ name }, position) => [position, name]);
  fillMenu(one, names);
  fillMenu(other, names);
  one.addEventListener("input", () => show(one, other));
  other.addEventListener("input", () => show(other, one));
  form.hidden = names.length === 2;
  show(other, one);
}

if (ngrams) {
  startNgrams(document.getElementById("ngrams"));
}
