/* Lets the table of students be searched and sorted. */
"use strict";

(function () {
    const card = /** @type {HTMLElement} */ (document.getElementById("students"));
    const table = /** @type {HTMLTableElement} */ (card.querySelector("table"));
    const search = /** @type {HTMLInputElement} */ (card.querySelector("input"));
    const status = /** @type {HTMLElement} */ (card.querySelector("[role=status]"));
    const headings = Array.from(table.rows[0].cells);
    const rows = Array.from(table.tBodies[0].rows);
    const collator = new Intl.Collator(undefined, {numeric: true});

    /** @param {HTMLElement} a @param {HTMLElement} b */
    function compare(a, b) {
        return a.dataset.value ? Number(a.dataset.value) - Number(b.dataset.value)
            : collator.compare(a.textContent || "", b.textContent || "");
    }

    /** @param {HTMLTableCellElement} heading */
    function sortBy(heading) {
        const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
        headings.forEach((other) => other.removeAttribute("aria-sort"));
        heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
        rows.sort((a, b) => sign * compare(a.cells[heading.cellIndex], b.cells[heading.cellIndex]));
        table.tBodies[0].append(...rows);
    }

    for (const heading of headings) {
        const button = document.createElement("button");
        button.append(...Array.from(heading.childNodes));
        button.addEventListener("click", () => sortBy(heading));
        heading.append(button);
    }

    search.hidden = false;
    search.addEventListener("input", () => {
        const wanted = search.value.trim().toLowerCase();
        for (const row of rows) {
            row.hidden = !(row.textContent || "").toLowerCase().includes(wanted);
        }
        const shown = rows.filter((row) => !row.hidden);
        status.textContent = wanted ? `${shown.length} of ${rows.length} shown` : "";
    });
}());
