/* Who changed what: in one course, or for an admin everywhere. */
/* global h, ui, api, format, link, Table, courses, admin */
/* exported audit */
"use strict";

const audit = {
    /**
     * With its times in the reader's zone.
     * @param {string} stored
     */
    detail(stored) {
        return audit.fromJson(stored).split(/(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ)/)
            .map((part, i) => i % 2 && !isNaN(Date.parse(part)) ? format.time(part) : part);
    },

    /**
     * The first release stored a change as its request's JSON, and such events are never rewritten.
     * @param {string} stored
     */
    fromJson(stored) {
        const word = (/** @type {unknown} */ value) =>
            value === true ? "yes" : value === false ? "no" : value === null || value === "" ? "none" : value;
        try {
            return !stored.startsWith("{") ? stored : Object.entries(JSON.parse(stored))
                .map(([key, value]) => `${format.name(key)}: ${word(value)}`).join("\n");
        } catch (error) {
            return stored; /* a title that starts with a brace */
        }
    },

    /** @param {Visit} visit */
    async coursePage(visit) {
        const course = courses.staffed(visit);
        return [courses.top(visit, course),
            await audit.list(visit, link`/courses/${course.name}/audit`, false)];
    },

    /** @param {Visit} visit */
    async wholePage(visit) {
        return [admin.top(), await audit.list(visit, "/audit", true)];
    },

    /**
     * @param {Visit} visit
     * @param {string} route
     * @param {boolean} whole
     */
    async list(visit, route, whole) {
        /** @type {{events: ApiEvent[], next: ?number}} */
        const {events, next} = await api.get(route, {before: visit.query.get("before"), limit: 200});
        const action = (/** @type {ApiEvent} */ row) => format.name(row.action.replace(".", ": "));
        const subject = (/** @type {ApiEvent} */ row) =>
            [whole && row.course, row.problem, row.user].filter(Boolean).join(" · ");
        return ui.card("Audit log", Table.of("Changes", events, [
            {title: "When", cell: row => format.time(row.created_at)},
            {title: "Who", cell: row => row.actor || h("span", "plain", "The server")},
            {title: "What", cell: row => [h("span", "event", action(row)), h("span", "note", subject(row))]},
            {title: "Detail", cell: row => row.detail && h("span", "detail", audit.detail(row.detail))},
        ], {empty: "Nothing has been changed.", search: row => Object.values(row).join(" ")}),
        ui.pager(visit, next));
    },
};
