/* Tournaments: starting one, its standings and matches, and publishing it. */
/* global h, dom, ui, forms, api, format, link, session, Table, TABLE_SEARCH_ROWS, courses, replays */
/* exported tournaments */
"use strict";

const tournaments = {
    /** @param {Visit} visit */
    async listPage(visit) {
        const course = session.course(visit.names.course);
        /** @type {ApiTournamentSummary[]} */
        const rows = (await api.get(link`/courses/${course.name}/tournaments`)).tournaments;
        return [courses.top(visit, course), ui.panel("Tournaments",
            course.teaches &&
                ui.button("Start a tournament", () => tournaments.start(course), {class: "primary"}),
            Table.of("List of tournaments", rows, [
                {title: "Name", cell: row =>
                    h("a", {href: link`/tournaments/${row.id}`}, `Tournament ${row.id}`)},
                course.staff && {title: "State", cell: row => format.state(row.state)},
                {title: "Problem", cell: row => row.problem},
                {title: "System", cell: row => format.name(row.system)},
                {title: "Started", cell: row => format.time(row.created_at)},
                {title: "Entrants", cell: row => row.entrants, number: true},
            ], {empty: "There has been no tournament yet."}))];
    },

    /** @param {MyCourse} course */
    async start(course) {
        const duels = (await courses.problems(course)).filter(problem => problem.has_tournaments);
        if (!duels.length) {
            forms.tell("Start a tournament", h("p", "", "This course has no duel problem. Add one first."));
            return;
        }
        const problem = forms.select("Problem", courses.problemChoices(duels), null,
            "Each student or team enters with its best accepted submission, or its last if the last counts.");
        const entries = h("div", "stack");
        const list = async () => {
            const name = problem.control.value;
            const answer = await api.get(link`/courses/${course.name}/problems/${name}/entries`);
            if (name === problem.control.value)
                dom.fill(entries, tournaments.entries(answer.entries));
        };
        problem.control.addEventListener("change", () => {
            entries.replaceChildren();
            list().catch(error => dom.fill(entries, ui.note(ui.explain(error))));
        });
        await list();
        const system = forms.select("System", [["round-robin", "Round robin: everyone meets everyone"],
            ["swiss", "Swiss: fewer matches, for a large class"]]);
        forms.dialog("Start a tournament",
            [problem, system, entries, ui.note("Students see it only once you publish it.")],
            "Start", () =>
                api.send("POST", link`/courses/${course.name}/problems/${problem.control.value}/tournaments`,
                    {system: system.control.value}), ({id}) => location.assign(link`/tournaments/${id}`));
    },

    /** @param {ApiEntry[]} rows */
    entries(rows) {
        return Table.of("Entries", rows, [
            {title: "Student", cell: row => row.team || row.user, order: row => row.team || row.user},
            {title: "Entry", order: row => row.days_late, cell: row => [
                h("a", {href: link`/submissions/${row.submission}`}, `#${row.submission}`), " ",
                row.days_late > 0 && ui.badge("warn", "Late"),
                h("span", "note", format.time(row.submitted_at))]},
            {title: "Its grade", cell: row => format.outOf(row.grade, row.full_marks), number: true},
        ], {empty: "Nobody has an accepted submission yet.", search: row => `${row.user} ${row.team || ""}`});
    },

    /**
     * @param {Visit} visit
     * @param {boolean} html whether to ask for the standings and the cross table as HTML
     */
    async open(visit, html) {
        const route = link`/tournaments/${visit.names.tournament}`;
        /** @type {ApiTournament} */
        const tournament = await api.get(route, {html});
        const entrants = new Map(tournament.standings.map(row => [row.entrant, row]));
        const name = (/** @type {?number} */ entrant) =>
            (entrants.get(/** @type {number} */ (entrant)) || {nickname: "a bye"}).nickname;
        return {route, tournament, name};
    },

    /** @param {Visit} visit */
    async page(visit) {
        const {route, tournament, name} = await tournaments.open(visit, true), {state} = tournament;
        const course = session.course(tournament.course), going = ["queued", "running"];
        const top = ui.heading(`Tournament ${tournament.id}`, {
            up: [course.title, link`/courses/${course.name}/tournaments`],
            badge: course.staff && format.state(state),
            about: `${tournament.problem} · ${format.name(tournament.system)} · ` +
                format.count(tournament.entrants, "entrant"),
            actions: course.teaches && tournaments.actions(visit, route, tournament),
        });
        if (state === "failed")
            return [top, ui.callout("bad", "The tournament failed", tournament.message)];
        if (going.includes(state))
            return [top, ui.progress(visit, tournament, () => api.get(route), now =>
                going.includes(now.state) &&
                {text: format.name(now.step || "waiting for a worker"), fraction: now.fraction},
            "You can close this page.")];
        const me = tournament.standings.find(row => row.you);
        const mine = (/** @type {ApiMatch} */ match) =>
            !!me && [match.first, match.second].includes(me.entrant);
        const matches = [...tournament.matches].sort((a, b) => +mine(b) - +mine(a));
        const grading = tournament.graded ? "Its grades count, in place of those that its entries had." :
            "Its grades do not count.";
        return [top, ui.note(grading), tournaments.standings(tournament),
            ui.card("Matches", Table.of("List of matches", matches, [
                {title: "Match", cell: row => row.second === null ? row.number :
                    h("a", {href: `${route}/matches/${row.number}`}, `Watch ${row.number}`)},
                {title: "First", cell: row => h(row.points > 0.5 ? "b" : "span", "", name(row.first))},
                {title: "Result", cell: tournaments.score},
                {title: "Second", cell: row => h(row.points < 0.5 ? "b" : "span", "", name(row.second))},
            ], {empty: "No match was played.", grid: true, marked: mine,
                search: row => `${name(row.first)} ${name(row.second)}`}))];
    },

    /**
     * The server's tables, with a box that searches the standings by nickname, and for staff by login.
     * @param {ApiTournament} tournament
     */
    standings({standings, standings_html: html}) {
        const sections = dom.fromServer(html), table = sections.querySelector(".standings");
        if (!table || !table.parentElement || standings.length < TABLE_SEARCH_ROWS)
            return sections;
        const rows = table.querySelectorAll("tbody tr"), none = ui.empty("Nothing matches that search.");
        const box = Table.searchBox("Entrants", words => {
            const found = standings.map(({nickname, user = ""}) =>
                `${nickname} ${user}`.toLowerCase().includes(words));
            rows.forEach((row, i) => dom.set(row, {hidden: !found[i]}));
            none.hidden = found.includes(true);
        });
        none.hidden = true;
        table.parentElement.before(box);
        table.after(none);
        return sections;
    },

    /** @param {ApiMatch} match */
    score({points}) {
        return points === 0.5 ? "½–½" : `${points}–${1 - points}`;
    },

    /**
     * @param {Visit} visit
     * @param {string} route
     * @param {ApiTournament} tournament
     */
    actions(visit, route, {state, graded}) {
        const use = () => forms.confirm("Use this tournament's grades?",
            "They replace each entrant's grade, except one that was set by hand.", "Use them",
            () => api.send("POST", `${route}/publish`, {grades: true}), () => visit.reload());
        const unpublish = () => forms.confirm("Unpublish the tournament?",
            `Students will no longer see it.${graded ? " Its entries get their own grades back." : ""}`,
            "Unpublish", () => api.send("DELETE", `${route}/publish`), () => visit.reload());
        if (state === "ready")
            return ui.button("Publish", () => tournaments.publish(visit, route), {class: "primary"});
        return state === "published" &&
            [ui.button("Unpublish", unpublish), !graded && ui.button("Use its grades", use)];
    },

    /**
     * @param {Visit} visit
     * @param {string} route
     */
    publish(visit, route) {
        const grades =
            forms.checkbox("Also use its grades for the submissions that played", false);
        forms.dialog("Publish the tournament",
            [h("p", "", "Students will see the standings and the matches, by nickname."), grades], "Publish",
            () => api.send("POST", `${route}/publish`, {grades: grades.control.checked}), () =>
                visit.reload());
    },

    /** @param {Visit} visit */
    async matchPage(visit) {
        const {route, tournament, name} = await tournaments.open(visit, false);
        const rename = (/** @type {string} */ names) => names.replace(/^entrant-(\d+):entrant-(\d+)$/,
            (_, player, adversary) => `${name(+player)} slides, and ${name(+adversary)} places the tiles`);
        const path = route + link`/matches/${visit.names.match}`.slice(1);
        const games = await replays.stored(visit, path, rename);
        const match = tournament.matches.find(one => one.number === Number(visit.names.match));
        return [match && ui.heading(`${name(match.first)} against ${name(match.second)}`,
            {up: [`Tournament ${tournament.id}`, route], badge: ui.badge("plain", tournaments.score(match))}),
        games];
    },
};
