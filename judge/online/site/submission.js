/* One submission: its place in the queue and its progress, then its result, games, files and past results. */
/* global h, dom, ui, api, format, link, session, Table, replays, rejudges */
/* global cautions, marks */
/* global finalRun */
/* exported submission */
"use strict";

/** @type {Record<string, string>} */
const OUTPUT_WORDS = {"games.txt": "The games", "build.txt": "Build output", "errors.txt": "Standard error"};

const submission = {
    /** @param {Visit} visit */
    async open(visit) {
        const route = link`/submissions/${visit.names.submission}`;
        /** @type {ApiSubmission} */
        const entry = await api.get(route);
        const course = session.course(entry.course);
        /* A student still sees their own work on a hidden problem, but not the problem or its tournaments. */
        const shown = course.staff || (await api.get(link`/courses/${entry.course}/problems`)).problems
            .some((/** @type {ApiProblemSummary} */ one) => one.name === entry.problem);
        const above = link`/courses/${entry.course}/problems/${entry.problem}`;
        /** @type {[string, string][]} */
        const tabs = [["Result", route], ["Replay", `${route}/replay`], ["Files", `${route}/files`]];
        const owner = h("a", {href: above + link`/submissions?user=${entry.user}`.slice(1)}, entry.user);
        const rejudge = () => rejudges.begin(above, {kind: "rejudge", submission: entry.id});
        const top = [
            ui.heading(`Submission ${entry.id}`, {
                up: shown ? [entry.problem, above] : [course.title, link`/courses/${entry.course}`],
                badge: [entry.state === "done" && format.verdict(entry.verdict),
                    entry.counted && ui.badge("plain", "Counts"),
                    entry.days_late > 0 && ui.badge("warn", "Late"), marks.badge(entry),
                    course.staff && cautions.badges(entry)],
                about: [course.staff ? [owner, " · "] : entry.team && `${entry.user} · `,
                    entry.team && `${entry.team} · `, entry.name, " · ", format.time(entry.submitted_at)],
                actions: course.teaches && entry.state === "done" && ui.button("Rejudge", rejudge),
            }),
            ui.tabs("Submission",
                tabs.filter(([text]) => text !== "Replay" || entry.outputs.includes("games.txt"))),
        ];
        return {entry, course, route, top, shown};
    },

    /** @param {Visit} visit */
    async page(visit) {
        const {entry, route, top, shown} = await submission.open(visit);
        if (entry.state !== "done" || !entry.result)
            return [top, submission.waiting(visit, entry, route)];
        /** @type {ApiPastResult[]} */
        const all = (await api.get(`${route}/results`, {html: true})).results;
        const scales = new Set(all.map(one => one.result.full_marks).filter(Boolean));
        const past = all.find(one => String(one.id) === visit.query.get("result") && !one.current);
        const replay =
            !past && !entry.tournament && entry.outputs.includes("games.txt") ? `${route}/replay` : "";
        return [
            top,
            past && ui.callout("warn", "This result does not count",
                ["It is from ", format.time(past.created_at), ". ",
                    h("a", {href: route}, "See what does")]),
            !past && entry.tournament && ui.callout("plain", "This grade is from a tournament",
                submission.tournamentLink(entry.tournament, shown)),
            !past && entry.regrading &&
                ui.callout("plain", "This grade is not final", "A regrade is being applied."),
            !past && entry.provisional && entry.counted &&
                ui.callout("plain", "This grade is provisional", finalRun.explanation),
            submission.result(past || all.find(one => one.current) || all[0], replay),
            all.length > 1 && ui.card("Every result", Table.of("Results of this submission", all, [
                {title: "From", cell: row =>
                    [h("a", {href: visit.varied({result: row.id}), onclick: () => scrollTo(0, 0)},
                        format.name(row.cause)), " ", row.current && ui.badge("plain", "Current")]},
                {title: "Verdict", cell: row => format.verdict(row.result.verdict)},
                {title: "When", cell: row => format.time(row.created_at)},
                {title: "Version", cell: row => row.version, number: true},
                {title: "Grade", number: true, cell: ({result}) =>
                    format.outOf(result.grade, scales.size > 1 ? result.full_marks : null)},
            ], {empty: "", marked: row => past ? row === past : row.current})),
        ];
    },

    /**
     * @param {number} id
     * @param {boolean} shown whether the user may see its problem
     */
    tournamentLink(id, shown) {
        return shown ? h("a", {href: link`/tournaments/${id}`}, `See the matches of tournament ${id}`) :
            "The tournament is hidden while its problem is hidden.";
    },

    /**
     * The server's rendering of a result, with what only the site has: a quota and a page of replays.
     * @param {ApiPastResult} shown
     * @param {string} replay the link to its games, or ""
     */
    result({result: {verdict}, result_html: html}, replay) {
        const sections = dom.fromServer(html);
        const message = /** @type {Element} */ (sections.querySelector(".result-message"));
        const text = {AC: "Charts and replays", WA: "See it on the board"}[verdict] || "See its games";
        message.after(...dom.nodes([
            verdict === "JE" && ui.note("It uses none of the quota."),
            replay && h("a", {href: replay}, text)]));
        return sections;
    },

    /**
     * @param {Visit} visit
     * @param {ApiSubmission} first
     * @param {string} route
     */
    waiting(visit, first, route) {
        const read = (/** @type {ApiSubmission} */ {state, place, step, fraction}) => {
            const queued = place && place > 1 ? `Number ${place} in the queue` : "Next in the queue";
            const text = state === "running" ? format.name(step || "starting") : queued;
            return state !== "done" && {text, fraction};
        };
        const ending = (/** @type {ApiSubmission} */ {id, verdict, grade}) =>
            `Submission ${id}: ${format.verdicts[verdict || "JE"]}, grade ${format.grade(grade)}`;
        return ui.progress(visit, first, () => api.get(route), read,
            "Your work is saved, and its time is the one above. You can close this page.", ending);
    },

    /** @param {Visit} visit */
    async replayPage(visit) {
        const {entry, top, route, shown} = await submission.open(visit);
        const note = entry.tournament && ui.callout("warn", "These games did not give the grade",
            ["They are from the judge's own run of this submission. ",
                submission.tournamentLink(entry.tournament, shown)]);
        return [top, note, await replays.stored(visit, `${route}/replay`)];
    },

    /** @param {Visit} visit */
    async filesPage(visit) {
        const {entry, course, route, top} = await submission.open(visit);
        const outputs = [
            ...entry.outputs.map(name =>
                ui.download(OUTPUT_WORDS[name], api.url(`${route}/outputs/${name}`))),
            ...course.staff && entry.result ?
                [ui.download("For Gradescope", api.url(`${route}/gradescope`), "results.json")] : [],
        ];
        return [
            top,
            entry.state !== "done" && submission.waiting(visit, entry, route),
            ui.card("Handed in", Table.of("Files handed in", entry.files, [
                {title: "File", order: row => row.path, cell: ({path}) =>
                    h("a", {href: api.url(`${route}/file`, {path}), download: path.split("/").pop()}, path)},
                {title: "Size", cell: row => format.size(row.size), order: row => row.size, number: true},
            ], {empty: "There are no files.", search: row => row.path})),
            outputs.length > 0 && ui.card("From the judge", h("div", "actions", outputs)),
        ];
    },
};
