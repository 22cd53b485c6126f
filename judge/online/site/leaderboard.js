/* A problem's leaderboard. Students see only nicknames. */
/* global h, ui, api, format, link, session, Table, problems, account */
/* exported leaderboard */
"use strict";

const leaderboard = {
    /** @param {Visit} visit */
    async page(visit) {
        const {course, problem, route, top} = await problems.open(visit);
        /** @type {{metric: string, entrants: number, places: ApiPlace[], you: ?ApiPlace}} */
        const {metric, entrants, places, you} = await api.get(`${route}/leaderboard`, {limit: 500});
        const rows = you && !places.some(place => place.you) ? [...places, you] : places;
        const rename = () => account.rename(visit);
        const shown = metric === "points_percent" ?
            "The tournament's entries. Students who did not play have no score here. " :
            `Each ${problem.teams ? "team" : "student"}'s best accepted submission. `;
        const note = problem.regrading ? ui.note("A regrade is being applied, so these places will change.") :
            problem.final_run && ui.note("Each grade is provisional until its final run.");
        return [top, note, ui.panel("Leaderboard", !course.staff && ui.button("Change nickname", rename),
            ui.note(shown,
                !course.staff &&
                    ["Others see you as ", h("b", "", you ? you.nickname : session.user().nickname), ". "],
                you && `You are number ${you.rank} of ${format.number(entrants)}.`,
                !problem.leaderboard && "Students cannot see this one."),
            Table.of("Places", rows, [
                {title: "Rank", cell: row => leaderboard.rank(row.rank)},
                {title: "Nickname", cell: leaderboard.entrant},
                {title: format.name(metric), cell: row => format.measure(row.score, 1), number: true},
                {title: "Grade", cell: row => format.grade(row.grade), number: true},
                {title: "Submitted", cell: row => format.time(row.submitted_at), number: true, minor: true},
            ], {
                empty: "Nobody has an accepted submission yet.", grid: true, marked: row => row.you,
                search: row => `${row.nickname} ${row.user || ""}`,
            }))];
    },

    /** @param {number} rank */
    rank(rank) {
        return h("span", rank <= 3 ? `rank rank-${rank}` : "rank", rank);
    },

    /** @param {{nickname: string, you: boolean, user?: string, submission?: number}} entrant */
    entrant({nickname, you, user, submission}) {
        return [h("bdi", "", nickname), " ", you && ui.badge("busy", "You"),
            user && submission && h("span", "note", h("a", {href: link`/submissions/${submission}`}, user))];
    },
};
