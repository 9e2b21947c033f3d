// Copies and exports the summary.

import { element } from "./dom.js";

/** A cell for a spreadsheet, which must not take a name for a formula. */
function plainCell(cell) {
  const text = cell.textContent.trim().replace(/\s+/g, " ");
  const isNumber = cell.matches(".number, .score") && cell.tagName === "TD";
  return !isNumber && /^[=+\-@]/.test(text) ? `'${text}` : text;
}

/** Puts a table on the clipboard, for a document and, with tabs, for a spreadsheet. */
async function copyTable(table) {
  const copy = table.cloneNode(true);
  for (const cell of copy.querySelectorAll("th, .name, .text")) {
    cell.textContent = plainCell(cell);
  }
  const lines = Array.from(table.rows, (row) => Array.from(row.cells, plainCell).join("\t"));
  const item = new ClipboardItem({
    "text/html": new Blob([copy.outerHTML], { type: "text/html" }),
    "text/plain": new Blob([`${lines.join("\n")}\n`], { type: "text/plain" }),
  });
  await navigator.clipboard.write([item]);
}

document.getElementById("copy").addEventListener("click", async ({ target: button }) => {
  const table = document.querySelector("#summary table");
  try {
    await copyTable(table);
    button.textContent = "Copied";
  } catch {
    // A page that is served without HTTPS has no clipboard.
    getSelection().selectAllChildren(table);
    button.textContent = "Selected: now copy it";
  }
  setTimeout(() => button.replaceChildren("Copy table"), 2000);
});

for (const button of document.querySelectorAll("[data-file]")) {
  button.addEventListener("click", () => {
    const { file, content } = button.dataset;
    // Without a byte order mark, Excel misreads names that are not ASCII.
    const mark = file.endsWith(".csv") && /\P{ASCII}/u.test(content) ? "\ufeff" : "";
    const href = URL.createObjectURL(new Blob([mark, content]));
    element("a", { href, download: file }).click();
  });
}
