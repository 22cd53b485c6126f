/* The gradebook: a student's own row, or for staff every row, grades set by hand, and the exports. */
/* global h, dom, ui, forms, api, format, link, session, Picker, Table, courses, encodingField */
/* global cautions, marks */
/* global finalRun */
/* exported grades */
"use strict";

const grades = {
    total: "The total is the weighted mean of each grade over its full marks. A missing grade is 0.",

    /** @param {Visit} visit */
    async page(visit) {
        const course = session.course(visit.names.course), route = link`/courses/${course.name}/gradebook`;
        /** @type {ApiGradebook} */
        const book = await api.get(route);
        return [courses.top(visit, course), course.staff && cautions.lists(book),
            course.staff ? grades.all(course, book, route) : grades.own(course, book)];
    },

    /**
     * @param {MyCourse} course
     * @param {ApiGradebook} book
     */
    own(course, {problems, students: [me]}) {
        const rows = problems.map((problem, i) => ({...me.grades[i], ...problem}));
        const source = (/** @type {ApiCell} */ {by_hand: byHand, comment, submission, ...cell}) => [
            byHand ? ["Set by hand", comment && h("span", "note", comment)] :
                submission ? h("a", {href: link`/submissions/${submission}`}, `Submission ${submission}`) :
                    "–",
            " ", cell.pending && ui.badge("busy", "Pending"), " ", marks.badge(cell)];
        return ui.card("Your grades", ui.facts([["Total", `${format.grade(me.total)}%`]], "figures"),
            Table.of("Grades by problem", rows, [
                {title: "Problem",
                    cell: row => h("a", {href: link`/courses/${course.name}/problems/${row.name}`},
                        row.title)},
                {title: "From", cell: source},
                {title: "Weight", cell: row => row.weight, number: true},
                {title: "Grade", number: true, cell: row => [
                    h("b", "", format.outOf(row.grade, row.full_marks)), finalRun.badge(row),
                    grades.isRescaled(row, row) && h("span", "note", `Given as ${grades.given(row)}`)]},
            ], {empty: "No problem is open yet."}), ui.note(grades.total),
            rows.some(row => row.provisional) && ui.note(finalRun.explanation));
    },

    /**
     * @param {ApiCell} cell
     * @param {{full_marks: ?number}} problem
     */
    isRescaled(cell, problem) {
        return cell.grade !== null && Boolean(problem.full_marks) &&
            cell.given_full_marks !== problem.full_marks;
    },

    /** @param {ApiCell} cell */
    given(cell) {
        return `${format.grade(cell.given_grade)} of ${format.grade(cell.given_full_marks)}`;
    },

    /**
     * For staff, after a problem's full marks have changed: what each earlier grade now counts as.
     * @param {MyCourse} course
     * @param {ApiProblem} problem
     */
    async rescaled(course, problem) {
        /** @type {ApiGradebook} */
        const book = await api.get(link`/courses/${course.name}/gradebook`);
        const column = book.problems.findIndex(one => one.name === problem.name);
        const rows = column < 0 ? [] : book.students.map(row => ({...row.grades[column], user: row.name}))
            .filter(cell => grades.isRescaled(cell, problem));
        return rows.length > 0 && ui.card(`Full marks are now ${format.grade(problem.full_marks)}`,
            ui.note("These grades were given under other full marks. Each keeps its percentage, here and in ",
                "exports. A regrade replaces the judge's grades, but not those set by hand."),
            Table.of("Scaled grades", rows, [
                {title: "Student", cell: row => [row.user, row.by_hand && h("span", "note", "Set by hand")]},
                {title: "Given as", cell: grades.given, number: true},
                {title: "Counts as", cell: row => format.outOf(row.grade, problem.full_marks), number: true},
            ], {empty: "", search: row => row.user}));
    },

    /**
     * @param {MyCourse} course
     * @param {ApiGradebook} book
     * @param {string} route
     */
    all(course, book, route) {
        const refresh = async () => table.update((await api.get(route)).students);
        /** @type {Column<ApiGradeRow>[]} */
        const columns = book.problems.map((problem, i) => ({
            title: problem.name, number: true, order: row => row.grades[i].grade,
            cell: row => {
                const {grade, by_hand: byHand, provisional} = row.grades[i];
                const key = `${row.name}, ${problem.name}`;
                const pending = row.grades[i].pending || row.grades[i].unmarked;
                const said = `${grade === null ? "no grade" : grade}${byHand ? ", by hand" : ""}`;
                return ui.button(`${pending ? "… " : ""}${byHand ? "✎ " : ""}${format.grade(grade)}` +
                    (provisional ? "*" : ""),
                () => grades.edit(course, problem, row, row.grades[i], refresh),
                {class: "value", "data-key": key, "aria-label":
                    `${key}: ${said}${pending ? ", pending" : ""}${provisional ? ", provisional" : ""}`});
            },
        }));
        const table = new Table("Grades by student", book.students, [
            {title: "Student", cell: row =>
                [row.name, h("span", "note", [row.full_name, row.team].filter(Boolean).join(" · "))],
            order: row => row.name},
            {title: "Total", cell: row => h("b", "", `${format.grade(row.total)}%`), order: row => row.total,
                number: true},
            ...columns,
        ], {empty: "There are no students yet.", grid: true,
            search: row => `${row.name} ${row.full_name} ${row.team || ""}`});
        table.element.classList.add("gradebook");
        const hidden = book.problems.filter(problem => problem.hidden).map(problem => problem.name);
        return ui.panel("Gradebook", [
            ui.download("Download CSV", api.url(link`/courses/${course.name}/grades.csv`)),
            ui.button("Canvas or Moodle", () => grades.fill(course, book.problems)),
        ], table.element,
        hidden.length > 0 && h("p", "note warn", `Hidden from students: ${hidden.join(", ")}. `,
            "These grades count here and in exports, but not in the totals that students see."),
        ui.note("Choose a grade to set it by hand. ✎ marks one that is, and … one that waits " +
            "for the judge or for a mark by hand, and is left out of exports. " +
            `* marks a provisional grade. ${grades.total}`));
    },

    /**
     * @param {MyCourse} course
     * @param {ApiGradeColumn} problem
     * @param {ApiGradeRow} student
     * @param {ApiCell} cell
     * @param {() => Promise<void>} refresh
     */
    edit(course, problem, student, cell, refresh) {
        const route = link`/courses/${course.name}/problems/${problem.name}/grades/${student.name}`;
        const grade =
            forms.input("Grade", {type: "number", min: 0, step: 0.01, required: true, autofocus: true,
                value: cell.grade}, `Full marks are ${format.grade(problem.full_marks)}.` +
                (grades.isRescaled(cell, problem) ? ` This grade was given as ${grades.given(cell)}.` : ""));
        const comment = forms.field("Comment", h("textarea", {rows: 3, required: true}, cell.comment),
            "The student sees it, and the audit log keeps it.");
        const judged = h("p", "", !cell.submission ? "No submission counts." : ["The judge gave ",
            format.grade(cell.judged), " for ",
            h("a", {href: link`/submissions/${cell.submission}`}, `submission ${cell.submission}`), "."]);
        forms.modal(`${student.name}: ${problem.title}`, close => {
            const change = async (/** @type {string} */ method, /** @type {?object} */ body) => {
                await api.send(method, route, body);
                close();
                await refresh();
                ui.notify(`The grade of ${student.name} is ${body ? "set" : "the judge's again"}.`);
            };
            const set = () => {
                const points = Number(grade.control.value), full = problem.full_marks || undefined;
                const body = {grade: points, full_marks: full, comment: comment.control.value};
                return !full || points <= full ? change("PUT", body) : forms.confirm("Above full marks?",
                    `${format.grade(points)} is more than the full marks, ${format.grade(full)}.`,
                    `Give ${format.grade(points)}`,
                    () => change("PUT", {...body, above_full_marks: true}), () => {});
            };
            return forms.form([judged, grade, comment], "Set the grade", set,
                [cell.by_hand && ui.button("Use the judge's grade", () => change("DELETE", null)),
                    ui.button("Cancel", close)]);
        });
    },

    /**
     * @param {MyCourse} course
     * @param {ApiGradeColumn[]} problems
     */
    fill(course, problems) {
        const system = forms.select("System", [["canvas", "Canvas"], ["moodle", "Moodle"]]);
        const problem = forms.select("Grades of", [["", "The total"], ...courses.problemChoices(problems)]);
        const picker = new Picker("Drop the CSV file that it exported here.", {accept: ".csv,text/csv"});
        const encoding = encodingField();
        const column = forms.input("Column to fill", {}, "Its heading, if the file has several for grades.");
        const add = forms.checkbox("Add it as a new column", false);
        const send = () => api.send("POST", link`/courses/${course.name}/export`, picker.csv(), {query: {
            format: system.control.value, problem: problem.control.value, column: column.control.value,
            add_column: add.control.checked, encoding: encoding.control.value,
        }});
        const parts = [forms.row(system, problem), picker.element, encoding, column, add];
        forms.dialog("Fill in an exported gradebook", parts, "Fill it in", send,
            report => grades.filled(report, picker.name.replace(/(\.csv)?$/i, "-filled.csv")));
    },

    /**
     * @param {ApiExport} report
     * @param {string} name of the file to save
     */
    filled({csv, column, filled, unmatched, ungraded, notes, preview: [headings, ...rows]}, name) {
        const list = (/** @type {string} */ title, /** @type {string[]} */ lines) =>
            lines.length > 0 && ui.callout("warn", title, "", ui.output(lines.join("\n")));
        forms.tell(`${format.count(filled, "grade")} filled in`, h("p", "", `The column is "${column}".`),
            list("A grade, and no row in the file", unmatched), list("No grade: left as they were", ungraded),
            headings && Table.of("The filled column", rows, headings.map((title, i) =>
                ({title: title || `Column ${i + 1}`, cell: row => row[i], number: i === 2})),
            {empty: "The file has no rows.", search: row => row.join(" ")}),
            notes.map(note => ui.note(format.sentence(note))),
            ui.button(`Download ${name}`, () => dom.save(name, new Blob([csv], {type: "text/csv"}))));
    },
};
