/* Tables that sort and search. On a phone, each row of a wide one becomes a block of labelled values. */
/* global h, dom, ui */
/* exported Table, TABLE_SEARCH_ROWS */
"use strict";

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title "" for a column of buttons
 * @property {(row: Row) => Content} cell
 * @property {(row: Row) => string | number | null | undefined} [order] what it sorts by, if it sorts
 * @property {boolean} [number]
 * @property {boolean} [minor] left out on a phone
 */

/**
 * @template Row
 * @typedef {object} TableOptions
 * @property {Content} empty what to say when there are no rows
 * @property {(row: Row) => string} [search] a row's words; a long table then has a search box
 * @property {(row: Row) => boolean} [marked] rows that stand out, such as the user's own
 * @property {boolean} [grid] stay a table on a phone, and scroll
 */

const TABLE_SEARCH_ROWS = 8, TABLE_PAGE_ROWS = 500;

/** @template Row */
class Table {
    /**
     * @param {string} label
     * @param {Row[]} rows
     * @param {(Column<Row> | false)[]} columns
     * @param {TableOptions<Row>} options
     */
    constructor(label, rows, columns, options) {
        this.label = label;
        this.rows = rows;
        this.columns = /** @type {Column<Row>[]} */ (columns.filter(Boolean));
        this.options = options;
        /** @type {?Column<Row>} */
        this.sorted = null;
        this.direction = 1;
        this.shown = TABLE_PAGE_ROWS;
        this.words = "";
        this.box = Table.searchBox(label, words => {
            this.words = words;
            this.draw();
        });
        this.body = h("div", {class: "scroll", role: "region", "aria-label": label, tabindex: -1});
        this.element = h("div", "stack", this.box, this.body);
        this.draw();
    }

    /**
     * @template Of
     * @param {string} label
     * @param {Of[]} rows
     * @param {(Column<Of> | false)[]} columns
     * @param {TableOptions<Of>} options
     */
    static of(label, rows, columns, options) {
        return new Table(label, rows, columns, options).element;
    }

    /**
     * @param {string} label of the table
     * @param {(words: string) => void} search is called with what has been typed, in lower case
     */
    static searchBox(label, search) {
        const box = h("input", {type: "search", placeholder: "Search", "aria-label": `Search: ${label}`});
        box.addEventListener("input", () => search(box.value.trim().toLowerCase()));
        return box;
    }

    /** @param {{title: string, number?: boolean, minor?: boolean}} column */
    static look({title, number, minor}) {
        return [!title && "buttons", number && "number", minor && "minor"].filter(Boolean).join(" ");
    }

    /**
     * Keeps the order, the search and the focus.
     * @param {Row[]} rows
     */
    update(rows) {
        if (JSON.stringify(rows) === JSON.stringify(this.rows))
            return;
        this.rows = rows;
        this.draw();
    }

    /** A row with no value comes last either way. */
    chosenRows() {
        const {search} = this.options, order = this.sorted && this.sorted.order;
        const rows = this.rows.filter(row => !search || search(row).toLowerCase().includes(this.words));
        if (!order)
            return rows;
        const {compare} = new Intl.Collator(undefined, {numeric: true});
        const lacks = (/** @type {unknown} */ value) => Number(value === null || value === undefined);
        return rows.sort((one, other) => {
            const a = order(one), b = order(other);
            return lacks(a) - lacks(b) || this.direction *
                (typeof a === "number" && typeof b === "number" ? a - b : compare(String(a), String(b)));
        });
    }

    /** @param {Column<Row>} column */
    head(column) {
        const sort = () => {
            this.direction = this.sorted === column ? -this.direction : column.number ? -1 : 1;
            this.sorted = column;
            this.draw();
        };
        const way = this.sorted === column && (this.direction > 0 ? "ascending" : "descending");
        const title = column.title || h("span", "unseen", "Actions");
        return h("th", {scope: "col", class: Table.look(column), "aria-sort": way},
            column.order ? h("button", {type: "button", onclick: sort}, title) : title);
    }

    /** @param {Row} row */
    line(row) {
        const {marked} = this.options;
        return h("tr", marked && marked(row) ? "marked" : "", this.columns.map(column =>
            h("td", {class: Table.look(column), "data-title": column.title}, column.cell(row))));
    }

    draw() {
        const {empty, search, grid} = this.options, rows = this.chosenRows();
        const more = () => {
            this.shown += TABLE_PAGE_ROWS;
            this.draw();
        };
        this.box.hidden = !search || (this.rows.length < TABLE_SEARCH_ROWS && !this.box.value);
        this.body.tabIndex = grid ? 0 : -1;
        if (!rows.length) {
            dom.fill(this.body, ui.empty(this.rows.length ? "Nothing matches that search." : empty));
            return;
        }
        dom.fill(this.body,
            h("table", grid || this.columns.length < 4 ? "list" : "list folding",
                h("thead", "", h("tr", "", this.columns.map(column => this.head(column)))),
                h("tbody", "", rows.slice(0, this.shown).map(row => this.line(row)))),
            rows.length > this.shown && ui.button("Show more", more, {class: "more"}));
    }
}
