/* A log's findings, viewer and charts: of a submission, a match, or a file that the user drops. */
/* global h, dom, ui, forms, api, format, link, session, courses, Picker, Viewer */
/* exported replays */
"use strict";

const REPLAY_DETECT = "?";

const replays = {
    /**
     * The one in the page.
     * @type {?Viewer}
     */
    viewer: null,

    /**
     * @param {ApiLogView} log
     * @param {(game: number) => unknown} fetchGame for a game that the viewer does not hold
     */
    view(log, fetchGame) {
        const root = h("div"), viewer = replays.viewer = new Viewer(root, log.viewer);
        const held = log.viewer.games.length, {games} = log.validation;
        const turn = (/** @type {number} */ game) => viewer.open(game) ? root.focus() : fetchGame(game);
        const number = forms.input("Go to game", {type: "number", min: 1, max: games, required: true},
            `The list above has ${format.number(held)} of the ${format.count(games, "game")}.`);
        const other = forms.form([number], "Open", () => turn(Number(number.control.value)));
        other.classList.add("inline");
        /* The faults link to "#game=N", which here would leave the page. */
        const totals = dom.fromServer(log.totals_html);
        for (const anchor of totals.querySelectorAll("a")) {
            const game = Number(String(anchor.getAttribute("href")).replace("#game=", ""));
            anchor.replaceWith(ui.button(anchor.text, () => turn(game), {class: "link"}));
        }
        return [dom.fromServer(log.findings_html),
            h("section", {class: "card stack", "aria-label": "Game viewer"}, root, held < games && other),
            totals];
    },

    /**
     * The viewer's keys also work while nothing that takes keys has the focus.
     * @param {KeyboardEvent} event
     */
    press(event) {
        const {viewer} = replays, {target} = event;
        if (viewer && viewer.root.isConnected && target instanceof Element &&
            target.matches("body, main, h1"))
            viewer.press(event);
    },

    /**
     * Games that the server keeps. The address's "game" and "move" say where to open.
     * @param {Visit} visit
     * @param {string} route
     * @param {(names: string) => string} rename what to show for the log's names of a game's players
     */
    async stored(visit, route, rename = names => names) {
        /** @type {ApiLogView} */
        const log = await api.get(route, {game: visit.query.get("game"), move: visit.query.get("move")});
        for (const game of log.viewer.games)
            game.names = rename(game.names);
        return replays.view(log, game => {
            const address = visit.varied({game, move: ""});
            return address === location.hash ? visit.reload() : location.assign(address);
        });
    },

    /** What a log can be checked against. Each value is a route, or the name of a rule set. */
    async targets() {
        const mine = session.user().courses.filter(course => !course.archived);
        const [{rules}, ...lists] = await Promise.all([api.get("/shipped"),
            ...mine.map(course => courses.problems(session.course(course.name)))]);
        const group = (/** @type {string} */ label, /** @type {string[][]} */ choices) =>
            choices.length > 0 &&
            h("optgroup", {label}, choices.map(([value, text]) => h("option", {value}, text)));
        const choices = (/** @type {string} */ course, /** @type {ApiProblemSummary[]} */ list) =>
            list.filter(one => one.kind).map(one =>
                [link`/courses/${course}/problems/${one.name}`, one.title]);
        return h("select", {required: true}, h("option", {value: ""}, "Choose…"),
            mine.map((course, i) => group(course.title, choices(course.name, lists[i]))),
            group("Rules", [...rules.map((/** @type {string} */ name) => [name, name]),
                [REPLAY_DETECT, "Detect the rules from the log"]]));
    },

    async validatePage() {
        const target = forms.field("Problem or rules", await replays.targets(),
            "A log can be valid for one game and wrong for yours.");
        const picker = new Picker("Drop a game log here.", {chosen: () => form.requestSubmit()});
        target.control.addEventListener("change", () =>
            picker.files.length && target.control.value && form.requestSubmit());
        const partial = forms.checkbox("Accept unfinished games", false);
        const fields = forms.input("Fields (optional)", {placeholder: "board=observation.grid, move=choice"},
            "For a CSV or JSON log whose fields have unusual names.");
        const status = h("div", {class: "quiet", role: "status"}), outcome = h("div", "stack wide-gaps");
        const check = async (game = 0) => {
            const {value} = target.control, problem = value.startsWith("#") ? value : "";
            const query = {rules: !problem && value !== REPLAY_DETECT && value,
                partial: partial.control.checked, fields: fields.control.value.trim(), game};
            /** @type {ApiLogView} */
            const log = await picker.sending(sending =>
                api.send("POST", `${problem}/validate`, picker.need(), {...sending, query}));
            dom.fill(status, h("header", "", h("h2", "", picker.name), dom.fromServer(log.verdict_html)));
            dom.fill(outcome, log.viewer && replays.view(log, check));
        };
        const form = forms.form([target, partial, fields, picker.element], "Check",
            () => {
                dom.fill(status);
                dom.fill(outcome);
                return check();
            });
        return [
            ui.heading("Check a log",
                {about: "Every move is replayed. The log is not kept, and no grade changes."}),
            h("div", "card", form), status, outcome,
            session.offlinePage && ui.note(
                h("a", {href: "/assets/tilejudge.html", download: ""}, "Download the offline validator"),
                ": one file that checks logs and plays the games in any browser, with no network."),
        ];
    },
};
