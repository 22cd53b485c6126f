/* For staff: judging or grading again, with the changes shown before they apply. */
/* global h, ui, forms, api, format, link, session, Table, courses */
/* exported rejudges */
"use strict";

const rejudges = {
    /** @param {Visit} visit */
    async listPage(visit) {
        const course = courses.staffed(visit);
        /** @type {ApiRejudgeSummary[]} */
        const rows = (await api.get(link`/courses/${course.name}/rejudges`)).rejudges;
        const start = async () => rejudges.start(course, await courses.problems(course));
        return [courses.top(visit, course), ui.panel("Rejudges",
            course.teaches && ui.button("Rejudge or regrade", start, {class: "primary"}),
            Table.of("Rejudges and regrades", rows, [
                {title: "What", cell: row => h("a", {href: link`/rejudges/${row.id}`}, rejudges.title(row))},
                {title: "State", cell: row => format.state(row.state)},
                {title: "Problem", cell: row => row.problem},
                {title: "Started", cell: row => [format.time(row.created_at), ` by ${row.created_by}`]},
                {title: "Submissions", cell: row => format.number(row.total), number: true},
            ], {empty: "Nothing has been rejudged."}))];
    },

    /** @param {ApiRejudgeSummary} rejudge */
    title({kind, id}) {
        return `${format.name(kind)} ${id}`;
    },

    /**
     * @param {MyCourse} course
     * @param {ApiProblemSummary[]} list
     */
    start(course, list) {
        const problem = forms.select("Problem", courses.problemChoices(list.filter(one => one.kind)));
        const kind = forms.select("What to do", [["regrade", "Regrade: apply the rubric again"],
            ["rejudge", "Rejudge: build and run again"]], null,
        "A regrade also applies the speed limit. It runs no program.");
        const scope = forms.select("Submissions", [["all", "All"], ["counted", "Those that count"],
            ["failed", "Those with a judge error"]]);
        problem.control.required = true;
        forms.dialog("Rejudge or regrade",
            [problem, kind, scope, ui.note("No grade changes until you apply it.")],
            "Show the changes", () =>
                rejudges.begin(link`/courses/${course.name}/problems/${problem.control.value}`,
                    {kind: kind.control.value, scope: scope.control.value}), () => {});
    },

    /**
     * @param {string} problem its route
     * @param {object} request
     */
    async begin(problem, request) {
        const {id} = await api.send("POST", `${problem}/rejudges`, request);
        location.assign(link`/rejudges/${id}`);
    },

    /** @param {Visit} visit */
    async page(visit) {
        const route = link`/rejudges/${visit.names.rejudge}`;
        /** @type {ApiRejudge} */
        const rejudge = await api.get(route);
        const course = session.course(rejudge.course), {state, students, changes} = rejudge;
        const undecided = state === "running" || state === "ready";
        const affected = format.count(students.filter(one => !one.by_hand).length, "student");
        const apply = () => forms.confirm("Apply these changes?",
            `The grades of ${affected} will change. The old results are kept.`, "Apply",
            () => api.send("POST", `${route}/apply`, null, {query: {wait: "false"}}), () => visit.reload());
        const discard = () => forms.confirm("Discard these results?", "No grade will change.", "Discard",
            () => api.send("DELETE", route), () => visit.reload());
        return [
            ui.heading(rejudges.title(rejudge), {
                up: [course.title, link`/courses/${course.name}/rejudges`],
                badge: format.state(state),
                about: [`${rejudge.problem} · started by ${rejudge.created_by}, `,
                    format.time(rejudge.created_at)],
                actions: course.teaches && undecided && [ui.button("Discard", discard),
                    state === "ready" && !rejudge.outdated &&
                        ui.button("Apply the changes", apply, {class: "primary"})],
            }),
            rejudge.outdated && ui.callout("bad", "This preview is out of date",
                `${rejudge.outdated} since it was made, so it cannot be applied. ` +
                "Discard it and start again."),
            rejudge.needs_rejudge.length > 0 && ui.callout("warn", "Some changes need a rejudge",
                ["These settings have changed since the programs ran: ",
                    h("code", "", rejudge.needs_rejudge.join(", ")),
                    ". A regrade runs no program, so it does not apply them."]),
            state === "running" || state === "applying" ? rejudges.progress(visit, rejudge, route) : [
                h("div", "card stack", ui.facts([["Submissions", format.number(rejudge.total)],
                    ["With a new result", format.number(rejudge.changed)],
                    ["Students affected", undecided && format.number(students.length)]], "figures"),
                undecided && ui.note("Nothing has changed yet. A new judge error replaces no result.")),
                rejudge.skipped > 0 && ui.callout("warn",
                    `${format.count(rejudge.skipped, "result")} will not be applied`,
                    "Those submissions have had another result since. Start again to include them."),
                undecided && ui.card("Grades that would change", Table.of("Students", students, [
                    {title: "Student", order: row => row.user,
                        cell: row => [row.user,
                            row.by_hand && h("span", "note", "Their grade set by hand stays")]},
                    ...rejudges.columns(),
                ], {empty: "No student's grade would change.", grid: true, search: row => row.user})),
                ui.card("Submissions that differ", Table.of("Submissions", changes, [
                    {title: "Submission", order: row => row.user, cell: row =>
                        [h("a", {href: link`/submissions/${row.submission}`}, `#${row.submission}`),
                            ` ${row.user}`]},
                    {title: "Verdict", cell: row => [row.old_verdict !== row.new_verdict &&
                        [format.verdict(row.old_verdict), " → "], format.verdict(row.new_verdict)]},
                    ...rejudges.columns(),
                ], {empty: "Every verdict and grade is the same.", search: row => row.user}),
                rejudge.changed > changes.length &&
                    ui.note(`These are the first ${format.number(changes.length)}.`)),
            ],
        ];
    },

    /**
     * @param {Visit} visit
     * @param {ApiRejudge} first
     * @param {string} route
     */
    progress(visit, first, route) {
        const applying = first.state === "applying";
        const verb = applying ? "applied" : first.kind === "regrade" ? "regraded" : "judged";
        const read = (/** @type {ApiRejudge} */ {state, done, applied, total, failure}) => {
            const count = applying ? applied : done;
            return state === first.state && {
                text: `${format.number(count)} of ${format.count(total, "submission")} ${verb}` +
                    (failure ? `. The last step failed, and the server will try again: ${failure}` : ""),
                fraction: count / total,
            };
        };
        return ui.progress(visit, first, () => api.get(route), read, "You can close this page.");
    },

    /** @returns {Column<ApiChange>[]} */
    columns() {
        /* Out of the new full marks. */
        const gain = (/** @type {ApiChange} */ {old_full_marks: from, new_full_marks: to, ...row}) =>
            (row.new_grade || 0) - (row.old_grade || 0) * (from && to ? to / from : 1);
        const shown = (/** @type {ApiChange} */ row, /** @type {"old" | "new"} */ which) =>
            format.outOf(row[`${which}_grade`],
                row.old_full_marks !== row.new_full_marks && row[`${which}_full_marks`] || null);
        const signed = (/** @type {number} */ change) =>
            h("b", change < 0 ? "bad" : "good", change < 0 ? "−" : "+", format.grade(Math.abs(change)));
        return [
            {title: "Before", cell: row => shown(row, "old"), order: row => row.old_grade, number: true},
            {title: "After", cell: row => shown(row, "new"), order: row => row.new_grade, number: true},
            {title: "Change", cell: row =>
                row.new_grade !== null && signed(gain(row)), order: gain, number: true},
        ];
    },
};
