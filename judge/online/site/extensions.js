/* For staff: students' own due times. */
/* global h, ui, forms, api, format, Table, courses, problems */
/* exported extensions */
"use strict";

const extensions = {
    /** @param {Visit} visit */
    async page(visit) {
        courses.staffed(visit);
        const place = await problems.open(visit);
        /** @type {ApiExtension[]} */
        const rows = (await api.get(`${place.route}/extensions`)).extensions;
        const remove = (/** @type {ApiExtension} */ {user}) =>
            forms.confirm(`Take back the extension of ${user}?`,
                "Their submissions after the problem's due time become late.", "Take it back",
                () => api.send("DELETE", extensions.route(place, user)), () => visit.reload());
        const give = ui.button("Give an extension", () => extensions.edit(visit, place), {class: "primary"});
        return [place.top, ui.panel("Extensions", give, Table.of("Students with an extension", rows, [
            {title: "Student", cell: row => row.user, order: row => row.user},
            {title: "Due", order: row => Date.parse(row.due_at), cell: row => [format.time(row.due_at),
                !row.in_effect && h("span", "note warn", "No effect: the class has at least as long")]},
            {title: "Reason", cell: row => row.reason},
            {title: "", cell: row =>
                [ui.rowButton("Edit", row.user, () => extensions.edit(visit, place, row)),
                    ui.rowButton("Take back", row.user, () => remove(row))]},
        ], {empty: "Nobody has an extension.", search: row => row.user}))];
    },

    /**
     * @param {ProblemPlace} place
     * @param {string} user
     */
    route(place, user) {
        return `${place.route}/extensions/${encodeURIComponent(user)}`;
    },

    /**
     * @param {Visit} visit
     * @param {ProblemPlace} place
     * @param {ApiExtension} [given]
     */
    async edit(visit, place, given) {
        const students = (await courses.members(place.course))
            .filter(member => given ? member.name === given.user : member.role === "student");
        const user = forms.select("Student", [["", "Choose…"], ...courses.memberChoices(students)],
            given && given.user);
        const due = forms.time("Due", (given || place.problem).due_at, `In your time zone, ${format.zone}.`);
        const reason = forms.input("Reason", {value: given && given.reason}, "Only staff see it.");
        user.control.required = due.control.required = true;
        forms.dialog("Extension", [user, due, reason], "Save", () => api.send("PUT",
            extensions.route(place, user.control.value), {due_at: due.read(), reason: reason.control.value}),
        () => visit.reload());
    },
};
