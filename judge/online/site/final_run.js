/* For staff: whose grade is still provisional, and the run on the class's seed that makes it final. */
/* global h, ui, forms, api, format, link, Table, courses, problems */
/* exported finalRun */
"use strict";

const finalRun = {
    /** What a student should know of a provisional grade. */
    explanation: "A provisional grade comes from a seed of its own. When your time is up, or when the " +
        "instructor says, the submission that counts is run once more on one seed for the whole class. " +
        "That is the grade, and it may be higher or lower.",

    /** @type {Record<string, [Tone, string]>} */
    states: {
        provisional: ["warn", "Provisional"], waiting: ["busy", "In the queue"],
        failed: ["bad", "Judge error"], done: ["good", "Final"], tournament: ["plain", "From a tournament"],
    },

    /** @param {{provisional: boolean}} grade */
    badge({provisional}) {
        return provisional && [" ", ui.badge("warn", "Provisional")];
    },

    /** @param {Visit} visit */
    async page(visit) {
        courses.staffed(visit);
        const {course, problem, route: above, top} = await problems.open(visit), route = `${above}/final-run`;
        /** @type {ApiFinalRun} */
        const run = await api.get(route);
        if (!run.enabled)
            return [top, ui.empty("This problem has no final run. It can be turned on in Settings.")];
        const count = (/** @type {string} */ state, all = run) =>
            all.students.filter(row => row.state === state).length;
        if (count("waiting"))
            visit.poll(2000, async () => {
                if (count("waiting", await api.get(route)) === count("waiting"))
                    return true;
                await visit.reload();
                return false;
            });
        const start = () => forms.confirm("Run the final run now?",
            "Each provisional grade is replaced by the grade on the class's seed, and each run that " +
            "failed is tried again. A student whose extension has not ended waits for it.",
            "Run it", () => api.send("POST", route), () => visit.reload());
        const release = () => forms.confirm("Release the seed and the games?",
            "Students will see their final runs. Whoever may submit afterwards gets another seed.",
            "Release them", () => api.send("POST", `${route}/release`), () => visit.reload());
        const actions = course.teaches && [
            count("provisional") + count("failed") > 0 && !course.archived &&
                ui.button("Run now", start, {class: "primary"}),
            !run.cannot_release && ui.button("Release the games", release)];
        return [top, ui.panel("Final run", actions,
            ui.facts([["Final", String(count("done"))], ["Provisional", String(count("provisional"))],
                ["In the queue", String(count("waiting"))],
                ["Judge errors", String(count("failed"))]], "figures"),
            ui.note(finalRun.schedule(problem)),
            run.secret && ui.note("The seed and its games are secret, also from staff. ", run.cannot_release),
            Table.of("Final runs by student", run.students, [
                {title: "Student", cell: row => row.user, order: row => row.user},
                {title: "State", order: row => row.state, cell: row =>
                    [ui.badge(...finalRun.states[row.state]), row.failure && ui.note(row.failure)]},
                {title: "Submission", cell: row =>
                    h("a", {href: link`/submissions/${row.submission}`}, `#${row.submission}`)},
                {title: "Grade", cell: row => format.outOf(row.grade, row.full_marks),
                    order: row => row.grade, number: true},
            ], {empty: "No student has a grade yet.", search: row => row.user}))];
    },

    /** @param {ApiProblemSummary} problem */
    schedule({due_at: due, closes_at: closes}) {
        if (!due)
            return closes ? "It runs by itself at each student's closing time." :
                "This problem has no due time, so it runs only when an instructor starts it.";
        return "It runs by itself at each student's due time. Late work is run " +
            (closes ? "at the closing time." : "only when an instructor starts it.");
    },
};
