/* Lists of submissions: a student's history, and for staff everyone's. */
/* global h, dom, ui, forms, api, format, link, session, Table, courses, problems */
/* global cautions */
/* global finalRun */
/* exported submissions */
"use strict";

const submissions = {
    /** @param {Visit} visit */
    async coursePage(visit) {
        const course = session.course(visit.names.course);
        return [courses.top(visit, course),
            await submissions.list(visit, course, await courses.problems(course))];
    },

    /** @param {Visit} visit */
    async problemPage(visit) {
        const {course, problem, top} = await problems.open(visit);
        return [top, await submissions.list(visit, course, [problem])];
    },

    /**
     * @param {Visit} visit
     * @param {MyCourse} course
     * @param {ApiProblemSummary[]} all the problems to choose among
     */
    async list(visit, course, all) {
        const query = Object.fromEntries(["problem", "user", "verdict", "before"].map(key =>
            [key, visit.query.get(key)]));
        const filtered = Object.values(query).some(Boolean), one = visit.names.problem;
        /** @type {() => Promise<{submissions: ApiSubmissionSummary[], next: ?number}>} */
        const load = () =>
            api.get(link`/courses/${course.name}/submissions`, {...query, problem: one || query.problem});
        const [page, members] = await Promise.all([load(), course.staff ? courses.members(course) : []]);
        const titles = new Map(courses.problemChoices(all));
        const live = new Map(all.map(problem => [problem.name, problem.full_marks]));
        const table = new Table("List of submissions", page.submissions, [
            {title: "Submission", cell: row =>
                [h("a", {href: link`/submissions/${row.id}`}, `#${row.id}`), " ",
                    row.counted && ui.badge("plain", "Counts"), row.counted && finalRun.badge(row),
                    course.staff && cautions.badges(row)]},
            {title: "Verdict", cell: row =>
                row.state === "done" ? format.verdict(row.verdict) : format.state(row.state)},
            (course.staff || page.submissions.some(row => row.team)) &&
                {title: "From", cell: row => [row.user, row.team && h("span", "note", row.team)]},
            one ? {title: "Name", cell: row => row.name} :
                {title: "Problem", cell: row => titles.get(row.problem) || row.problem},
            {title: "Submitted", cell: row => format.time(row.submitted_at)},
            {title: "Score", number: true, cell: row => [format.measure(row.score, 1),
                row.tournament && h("span", "note", "% of a tournament's points")]},
            {title: "Grade", number: true, cell: row => h("b", "", format.outOf(row.grade,
                row.grade !== null && row.full_marks !== live.get(row.problem) && row.full_marks || null))},
        ], {empty: filtered ? "No submission matches." : "Nothing has been submitted yet."});
        const trend = h("div", "stack");
        const draw = () => dom.fill(trend, one && !course.staff && submissions.trend(table.rows, all[0]));
        const waiting = () => table.rows.some(row => row.state !== "done");
        draw();
        if (waiting())
            visit.poll(2000, async () => {
                table.update((await load()).submissions);
                draw();
                return waiting();
            });
        const filters = (course.staff || !one) && h("div", "fields",
            !one && submissions.filter(visit, "Problem", "problem", courses.problemChoices(all)),
            course.staff && submissions.filter(visit, "From", "user", courses.memberChoices(members)),
            submissions.filter(visit, "Verdict", "verdict", Object.entries(format.verdicts)));
        return [trend, ui.card(course.staff ? "All submissions" : "Your submissions", filters, table.element,
            ui.pager(visit, page.next))];
    },

    /**
     * @param {Visit} visit
     * @param {string} label
     * @param {string} key in the address's query
     * @param {[string, string][]} choices
     */
    filter(visit, label, key, choices) {
        const {element, control} = forms.select(label, [["", "All"], ...choices], visit.query.get(key));
        control.addEventListener("change", () =>
            location.replace(visit.varied({[key]: control.value, before: ""})));
        return element;
    },

    /**
     * Grades from the oldest to the newest. They are out of the problem's present full marks.
     * @param {ApiSubmissionSummary[]} rows
     * @param {ApiProblemSummary} problem
     */
    trend(rows, problem) {
        const full = problem.full_marks || 100;
        const graded = rows.filter(row => row.grade !== null).reverse()
            .map(row => ({...row, grade: Number(row.grade) * full / (row.full_marks || full)}));
        if (graded.length < 2)
            return null;
        const top = Math.max(full, ...graded.map(row => row.grade || 0));
        const y = (/** @type {?number} */ grade) => 140 - 120 * (grade || 0) / top;
        const points =
            graded.map((row, i) => ({row, x: `${10 + 88 * i / (graded.length - 1)}%`, y: y(row.grade)}));
        return ui.card("Your grades", dom.svg("svg", {class: "histogram history", "aria-hidden": "true"},
            [0, full / 2, full].map(grade => [dom.svg("line", {x2: "100%", y1: y(grade), y2: y(grade)}),
                dom.svg("text", {y: y(grade) - 4}, format.grade(grade))]),
            points.slice(1).map((to, i) =>
                dom.svg("line", {class: "step", x1: points[i].x, y1: points[i].y, x2: to.x, y2: to.y})),
            points.map(({row, x, y: cy}) =>
                dom.svg("circle", {cx: x, cy, r: 5, class: row.verdict !== "AC" && "bad"},
                    dom.svg("title", {}, `#${row.id}: ${format.grade(row.grade)}`)))));
    },
};
