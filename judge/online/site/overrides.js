/* For staff: how a student's submissions are built and run, in place of their submission.json. */
/* global h, ui, forms, api, format, link, Table, cautions, courses, problems */
/* exported overrides */
"use strict";

const overrides = {
    /** @param {Visit} visit */
    async page(visit) {
        courses.staffed(visit);
        const place = await problems.open(visit), {course, problem, route} = place;
        /** @type {[{overrides: ApiOverrides[]}, ApiGradebook]} */
        const [{overrides: rows}, book] = await Promise.all(
            [api.get(`${route}/overrides`), api.get(link`/courses/${course.name}/gradebook`)]);
        const remove = (/** @type {ApiOverrides} */ {user}) =>
            forms.confirm(`Remove the overrides of ${user}?`,
                "Their submissions are judged again without them.", "Remove them",
                () => api.send("DELETE", overrides.route(place, user)), () => visit.reload());
        const set = ui.button("Set overrides", () => overrides.edit(visit, place, rows), {class: "primary"});
        return [place.top, ui.panel("Overrides", set, Table.of("Students with overrides", rows, [
            {title: "Student", order: row => row.user, cell: ({user}) =>
                h("a", {href: route + link`/submissions?user=${user}`.slice(1)}, user)},
            {title: "Settings", cell: row => Object.entries(row.settings).map(([key, value]) =>
                h("div", "", `${format.name(key)}: `, h("code", "", overrides.text(value) || "none")))},
            {title: "", cell: row =>
                [ui.rowButton("Edit", row.user, () => overrides.edit(visit, place, rows, row.user)),
                    ui.rowButton("Remove", row.user, () => remove(row))]},
        ], {empty: "Nobody has overrides.", search: row => row.user}),
        ui.note("Overrides win over a student's submission.json, in all their submissions to this problem.")),
        cautions.lists(book, problem.name)];
    },

    /**
     * @param {ProblemPlace} place
     * @param {string} user
     */
    route(place, user) {
        return `${place.route}/overrides/${encodeURIComponent(user)}`;
    },

    /**
     * A list of words is shown with a shell's quotes.
     * @param {string | number | string[] | undefined} value
     */
    text(value = "") {
        const quote = (/** @type {string} */ word) =>
            /^[\w./=-]+$/.test(word) ? word : `'${word.replace(/'/g, "'\\''")}'`;
        return Array.isArray(value) ? value.map(quote).join(" ") : String(value);
    },

    /**
     * @param {Visit} visit
     * @param {ProblemPlace} place
     * @param {ApiOverrides[]} rows
     * @param {string} [chosen]
     */
    async edit(visit, place, rows, chosen) {
        const students = (await courses.members(place.course))
            .filter(member => chosen ? member.name === chosen : member.role === "student");
        const user = forms.select("Student", [["", "Choose…"], ...courses.memberChoices(students)], chosen);
        const fields = {
            arguments: forms.input("Arguments", {}, "With a shell's quotes: --play='load=weights.bin'"),
            protocol: forms.select("Protocol", [["", "As submitted"], ["play", "Play"], ["arena", "Arena"]]),
            language: forms.input("Language", {}, "Such as c++ or python."),
            build: forms.input("Build command", {}),
            run: forms.input("Run command", {}),
        };
        const stored = () => (rows.find(row => row.user === user.control.value) || {settings: {}}).settings;
        const show = () => Object.entries(fields)
            .forEach(([key, {control}]) => control.value = overrides.text(stored()[key]));
        /* A field that was left alone keeps its stored form, which may be a list or an empty string. */
        const read = () => Object.fromEntries(Object.entries(fields).map(([key, {control: {value}}]) =>
            [key, value === overrides.text(stored()[key]) ? stored()[key] : value.trim() || undefined]));
        user.control.required = true;
        user.control.addEventListener("change", show);
        show();
        forms.dialog("Overrides", [user, fields.arguments, forms.row(fields.protocol, fields.language),
            fields.build, fields.run,
            ui.note("An empty field changes nothing. The new results count at once.")],
        "Save and judge again", () => api.send("PUT", overrides.route(place, user.control.value), read()),
        () => visit.reload());
    },
};
