// Paper cannot be scrolled or unfolded, so tables are opened and shrunk to fit it.

/** The room for a table on A4 or letter paper, in CSS pixels. */
const PAPER_WIDTH = 660;

/** The width below which a table would stick out. */
function narrowestWidth(table) {
  table.style.width = "min-content";
  const width = table.offsetWidth;
  table.style.width = "";
  return width;
}

addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll(".card > details:not([open])");
  const unfold = (isOpen) => {
    for (const details of folded) {
      details.open = isOpen;
    }
  };
  unfold(true);
  addEventListener("afterprint", () => unfold(false), { once: true });
  for (const table of document.querySelectorAll(".scroll > table")) {
    table.style.setProperty("--fit", Math.min(1, PAPER_WIDTH / narrowestWidth(table)));
  }
});
