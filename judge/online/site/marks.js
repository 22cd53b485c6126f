/* For staff: the rubric's criteria and penalties that are marked by hand. */
/* global h, ui, forms, api, format, link, Picker, Table, courses, problems, encodingField */
/* exported marks */
"use strict";

/** @typedef {{name: string, max: number, penalty: boolean}} HandEntry */

const marks = {
    /**
     * @param {?ApiRubric} rubric
     * @returns {HandEntry[]}
     */
    entries(rubric) {
        const criteria = rubric ? rubric.criteria : [], penalties = rubric && rubric.penalties || [];
        return [criteria, penalties].flatMap(lines => [...lines].filter(line => line.by_hand)
            .map(({name, max = 100}) => ({name, max, penalty: lines === penalties})));
    },

    /** @param {{unmarked: boolean}} graded */
    badge({unmarked}) {
        return unmarked && ui.badge("warn", "Not fully marked");
    },

    /**
     * @param {ApiMarkRow} row
     * @param {HandEntry} entry
     */
    of(row, {name}) {
        return Object.keys(row.marks).includes(name) ? row.marks[name] : null;
    },

    /**
     * @param {?number} mark
     * @param {string} none
     */
    text(mark, none) {
        return mark === null ? none : String(mark);
    },

    /** @param {Visit} visit */
    async page(visit) {
        courses.staffed(visit);
        const place = await problems.open(visit), entries = marks.entries(place.problem.rubric);
        if (!entries.length)
            return [place.top, ui.empty("Nothing in this problem's rubric is marked by hand.")];
        /** @type {() => Promise<ApiMarkRow[]>} */
        const load = async () => (await api.get(`${place.route}/marks`)).students;
        const status = h("div", "stack");
        /* The page is not drawn again, so that the search and the order stay while a class is marked. */
        const refresh = async () => {
            table.update(await load());
            status.replaceChildren(...marks.status(table.rows));
        };
        /** @type {Column<ApiMarkRow>[]} */
        const columns = entries.map(entry => ({
            title: entry.penalty ? `${entry.name} (−%)` : `${entry.name} (of ${entry.max})`, number: true,
            order: row => marks.of(row, entry), cell: row => marks.text(marks.of(row, entry), "–"),
        }));
        const table = new Table("Marks by student", await load(), [
            {title: "Student", order: row => row.user, cell: row =>
                [row.user, h("span", "note", [row.full_name, row.team].filter(Boolean).join(" · "))]},
            ...columns,
            {title: "Grade", number: true, cell: ({cell}) => [marks.badge(cell), " ", cell.submission ?
                h("a", {href: link`/submissions/${cell.submission}`}, format.grade(cell.grade)) :
                format.grade(cell.grade),
            h("span", "note", cell.by_hand ? "Set by hand" : !cell.submission && "No submission")]},
            {title: "", cell: row =>
                ui.rowButton("Mark", row.user, () => marks.edit(place, entries, row, refresh))},
        ], {empty: "There are no students yet.",
            search: row => `${row.user} ${row.full_name} ${row.team || ""}`});
        status.append(...marks.status(table.rows));
        return [place.top, ui.panel("Marks by hand",
            ui.button("Import CSV", () => marks.import(place, entries, refresh), {class: "primary"}),
            status, table.element,
            ui.note("Students see a mark at once. It holds for all their submissions, also later ones."))];
    },

    /** @param {ApiMarkRow[]} rows */
    status(rows) {
        const waiting = rows.filter(row => row.cell.unmarked), old = waiting.filter(row => row.needs_regrade);
        const held = `Exports leave out ${format.count(waiting.length, "grade")} that still lack${
            waiting.length === 1 ? "s" : ""} a mark.`;
        return [
            waiting.length ? h("p", "note warn", held) : ui.note("No grade waits for a mark."),
            ...old.length ? [ui.callout("warn", "A regrade is needed",
                `What is marked by hand has changed since the rubric gave ${
                    format.count(old.length, "grade")}. Regrade, so that the marks count in those.`)] : [],
        ];
    },

    /**
     * @param {ProblemPlace} place
     * @param {HandEntry[]} entries
     * @param {ApiMarkRow} row
     * @param {() => Promise<void>} refresh
     */
    edit({route}, entries, row, refresh) {
        const fields = entries.map(entry => {
            const value = marks.text(marks.of(row, entry), ""), {name, max, penalty} = entry;
            return {name, value, ...forms.input(name, {type: "number", min: 0, max, step: "any", value},
                penalty ? `The percentage to take off, at most ${max}.` :
                    `Points, of ${max}. Empty means not marked yet.`)};
        });
        /* Only what was changed is sent, since someone else may be marking another part. */
        const changes = () => Object.fromEntries(fields.filter(one => one.control.value !== one.value)
            .map(({name, control}) => [name, control.value ? Number(control.value) : null]));
        forms.dialog(`The marks of ${row.user}`,
            [row.team && h("p", "", `They are for the whole team ${row.team}.`), ...fields], "Save",
            () => api.send("PATCH", `${route}/marks/${encodeURIComponent(row.user)}`, {marks: changes()}),
            refresh);
    },

    /**
     * @param {ProblemPlace} place
     * @param {HandEntry[]} entries
     * @param {() => Promise<void>} refresh
     */
    import({route}, entries, refresh) {
        const picker = new Picker("Drop the table of marks here.", {accept: ".csv,.tsv,.txt,text/csv"});
        const encoding = encodingField();
        const send = (/** @type {boolean} */ preview) => api.send("POST", `${route}/marks`, picker.csv(),
            {query: {preview, encoding: encoding.control.value}});
        const review = (/** @type {ApiMarkReport} */ {changes, unmatched, notes}) =>
            forms.dialog("Check the marks", [
                unmatched.length > 0 && ui.callout("warn", "Rows that are left out",
                    "Each fits no student or team, or several.", ui.output(unmatched.join("\n"))),
                ...notes.map(note => ui.note(note)),
                Table.of("Marks to change", changes, [
                    {title: "Student or team", cell: row => row.team || row.user},
                    {title: "Part", cell: row => row.name},
                    {title: "Was", cell: row => marks.text(row.old, "–"), number: true},
                    {title: "Becomes", cell: row => h("b", "", row.new), number: true},
                ], {empty: "The file changes no mark.", grid: true}),
            ], "Import", () => send(false), refresh);
        forms.dialog("Import marks", [
            h("p", "", "A row for each student or team, and a column for each part. An empty cell changes " +
                "nothing."),
            ui.output(`student,${entries[0].name}\ns001,${entries[0].max}`), picker.element, encoding,
        ], "Preview", () => send(true), review);
    },
};
