// Sorts a table by the column whose heading is pressed.

/** @type {Record<string, number>} */
const MS_IN = { ns: 1e-6, us: 1e-3, ms: 1, s: 1e3 };

/** A figure as wording.c writes it. One that is missing is the least. @param {string} text */
function readFigure(text) {
  const [, digits, unit] = /^([-+]?\d[\d.,]*(?:e[-+]\d+)?) ?([a-z]*)/.exec(text) ?? [];
  const value = digits ? Number(digits.replaceAll(",", "")) : -Number.MAX_VALUE;
  return unit === "x" ? 100 * (value - 1) : value * (MS_IN[unit] ?? 1);
}

/** @param {HTMLTableElement} table @param {HTMLTableCellElement} heading */
function sortBy(table, heading) {
  const [headings, ...rows] = table.rows;
  const isFigure = heading.classList.contains("figure");
  const descends = heading.ariaSort ? heading.ariaSort === "ascending" : isFigure;
  /** @param {HTMLTableRowElement} row */
  const textOf = (row) => row.cells[heading.cellIndex].textContent?.trim() ?? "";
  rows.sort((a, b) => (descends ? -1 : 1) * (isFigure
    ? readFigure(textOf(a)) - readFigure(textOf(b))
    : textOf(a).localeCompare(textOf(b), "en", { numeric: true })));
  headings.after(...rows);
  for (const other of headings.cells) {
    other.ariaSort = other !== heading ? null : descends ? "descending" : "ascending";
  }
}

for (const table of document.querySelectorAll("table")) {
  for (const heading of table.rows.length > 2 ? table.rows[0].cells : []) {
    const textContent = heading.textContent?.trim();
    heading.replaceChildren();
    add(heading, "button", { textContent, onclick: () => sortBy(table, heading) });
  }
}
