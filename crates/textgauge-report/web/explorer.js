// The explorer's controls and pages, and the clicks elsewhere that lead to it.

import { scoreOf, scores, segments, systems } from "./data.js";
import { fillMenu, grouped, keepApart, visible } from "./dom.js";
import { findSegments, ORDERS } from "./query.js";
import { segmentRow } from "./rows.js";

/** Only one page of rows is ever in the document, which keeps it quick and short. */
const ROWS_PER_PAGE = 20;

class Explorer {
  /** The filter of what was last clicked, if no menu can show it. */
  #clicked = null;
  #view;
  #found = [];
  #page = 0;

  constructor(section) {
    this.section = section;
    this.form = section.querySelector("form");
    this.fields = this.form.elements;
    this.#fillMenus();
    this.form.addEventListener("submit", (event) => event.preventDefault());
    this.form.addEventListener("input", ({ target }) => {
      const { system, against } = this.fields;
      keepApart(...(target === against ? [against, system] : [system, against]));
      this.update();
    });
    section.querySelector("#clear").addEventListener("click", () => {
      this.#clearFilters();
      this.update();
    });
    for (const button of section.querySelectorAll("[data-step]")) {
      button.addEventListener("click", () => this.#turn(Number(button.dataset.step)));
    }
    this.update();
  }

  #fillMenus() {
    const { group, lengths, fault, score, system, against, order, pair } = this.fields;
    const filters = (values, compare) => {
      const names = [...new Set(values)].filter((name) => name !== undefined).sort(compare);
      return [["", "all"], ...names.map((name) => [name, name || "(none)"])];
    };
    const naturally = new Intl.Collator("en", { numeric: true }).compare;
    const hasGroups = segments.some((segment) => segment.group !== undefined);
    const faults = segments.flatMap(({ outputs }) => outputs.flatMap((it) => it.faults ?? []));
    fillMenu(group, filters(hasGroups ? segments.map((it) => it.group ?? "") : [], naturally));
    fillMenu(
      lengths,
      filters(
        segments.map((it) => it.length),
        naturally,
      ),
    );
    fillMenu(fault, filters(faults));
    fillMenu(
      score,
      scores.map(({ name }) => [name, name]),
    );
    for (const menu of [system, against]) {
      fillMenu(
        menu,
        systems.map(({ name }, position) => [position, name]),
      );
    }
    const orders = Object.entries(ORDERS).filter(([, it]) => systems.length > 1 || !it.isPaired);
    fillMenu(
      order,
      orders.map(([name, { title }]) => [name, title]),
    );
    pair.closest("label").hidden = systems.length < 3;

    keepApart(against, system);
    // Some scores, such as the area under a curve, are undefined on a single segment.
    const isDefined = (it) => segments.some((segment) => !Number.isNaN(scoreOf(segment, 0, it)));
    score.selectedIndex = Math.max(0, scores.findIndex(isDefined));
  }

  #readView() {
    const { text, group, lengths, fault, score, system, against, order, pair } = this.fields;
    const chosen = (menu) => (menu.selectedIndex > 0 ? menu.value : null);
    return {
      text: text.value.trim(),
      group: chosen(group),
      length: chosen(lengths),
      fault: chosen(fault),
      clicked: this.#clicked,
      score: scores[score.selectedIndex],
      system: system.selectedIndex,
      against: against.selectedIndex,
      shownSystems: pair.checked
        ? [against.selectedIndex, system.selectedIndex]
        : [...systems.keys()],
      order: order.value,
    };
  }

  #clearFilters() {
    const { text, group, lengths, fault } = this.fields;
    text.value = "";
    for (const menu of [group, lengths, fault]) {
      menu.selectedIndex = 0;
    }
    this.#clicked = null;
  }

  /** Shows just the segments behind something that was clicked. */
  follow(filter) {
    const { group, lengths, score, system, against, order } = this.fields;
    const choose = (menu, value) => {
      if (value !== undefined && value !== null) {
        // The group without a name has the same value as "all", which comes first.
        menu.selectedIndex = [...menu.options].findLastIndex((it) => it.value === String(value));
      }
    };
    this.#clearFilters();
    choose(group, filter.group);
    choose(lengths, filter.length);
    choose(score, filter.score);
    choose(system, filter.system);
    choose(against, filter.against);
    choose(order, filter.order);
    keepApart(system, against);
    const isListed = group.selectedIndex >= 0 && lengths.selectedIndex >= 0;
    if (!isListed) {
      // A selection of the segments may hold none of a small group.
      this.#clearFilters();
      this.#clicked = { rows: [], label: filter.group ?? filter.length };
    } else if (filter.label) {
      this.#clicked = { ...filter, score: scores[score.selectedIndex] };
    }
    this.update();
    this.section.scrollIntoView();
  }

  update() {
    this.#view = this.#readView();
    this.#found = findSegments(this.#view);
    this.#page = 0;
    this.#describe();
    this.#showPage();
  }

  #describe() {
    const { text, group, length, fault, clicked, score, system, order } = this.#view;
    const part = (selector) => this.section.querySelector(selector);
    const filters = [
      clicked?.label,
      group !== null && `group ${group || "(none)"}`,
      length && `length ${length}`,
      fault,
      text && `“${text}”`,
    ].filter(Boolean);
    const sorting = order === "input" ? [] : [`${score.name}: ${ORDERS[order].title} first`];
    part("#found").textContent = `${grouped(this.#found.length)} of ${grouped(segments.length)}`;
    part("#described").textContent = [...filters, ...sorting]
      .map((it) => ` · ${visible(it)}`)
      .join("");
    part("#clear").hidden = filters.length === 0;

    const style = segments[0].outputs[0].classes ? "classes" : score.marks?.style;
    for (const legend of this.section.querySelectorAll("[data-style]")) {
      legend.hidden = legend.dataset.style !== style;
      legend.querySelector("b")?.replaceChildren(score.marks?.metric ?? "");
      legend.querySelector("bdi")?.replaceChildren(visible(systems[system].name));
    }
  }

  #turn(step) {
    this.#page += step;
    this.#showPage();
    this.section.scrollIntoView();
  }

  #showPage() {
    const pages = Math.ceil(this.#found.length / ROWS_PER_PAGE);
    const start = this.#page * ROWS_PER_PAGE;
    const onPage = this.#found.slice(start, start + ROWS_PER_PAGE);
    const rows = onPage.map((segment) => segmentRow(segment, this.#view));
    this.section.querySelector("#rows").replaceChildren(...rows);
    for (const pager of this.section.querySelectorAll(".pager")) {
      const [previous, place, next] = pager.children;
      pager.hidden = pages < 2;
      previous.disabled = this.#page === 0;
      place.textContent = `page ${grouped(this.#page + 1)} of ${grouped(pages)}`;
      next.disabled = this.#page + 1 >= pages;
    }
  }
}

if (segments.length > 0) {
  const explorer = new Explorer(document.getElementById("segments"));
  document.addEventListener("click", ({ target }) => {
    const filter = target.closest("[data-filter]")?.dataset.filter;
    const labels = target.closest("[data-labels]")?.dataset.labels ?? "[]";
    if (filter) {
      explorer.follow({ ...JSON.parse(filter), labels: JSON.parse(labels) });
    }
  });
}
