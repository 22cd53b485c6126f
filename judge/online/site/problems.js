/* A course's problems, and one problem: its statement, limits, rubric, starters and the form to submit. */
/* global h, dom, ui, forms, api, format, link, session, ApiError, Picker, Table, courses, authoring */
/* global statement, marks */
/* global finalRun */
/* exported problems, PROBLEM_LIMITS */
"use strict";

/**
 * @typedef {{course: MyCourse, problem: ApiProblem, route: string, top: Content,
 *     heading: HTMLElement}} ProblemPlace
 */

/**
 * The limits that students are shown, with their units.
 * @type {[string, string, string][]}
 */
const PROBLEM_LIMITS = [
    ["moves_per_second", "Least speed", " moves/s"], ["cpu_seconds", "CPU time", " s"],
    ["memory_mb", "Memory", " MB"], ["build_seconds", "Build time", " s"], ["submission_mb", "Upload", " MB"],
];

/** @type {Record<string, string>} */
const LANGUAGE_WORDS = {c: "C", cpp: "C++", "c++": "C++"};

const problems = {
    /** @param {Visit} visit */
    async page(visit) {
        const course = session.course(visit.names.course), list = await courses.problems(course);
        const none = course.teaches ? "Add a problem: a shipped one, or a folder of your own." :
            "No problem is open yet.";
        return [
            courses.top(visit, course),
            course.teaches &&
                h("div", "actions",
                    ui.button("Add a problem", () => authoring.add(course), {class: "primary"})),
            list.length ? h("div", "cards", list.map(one => problems.card(course, one))) : ui.empty(none),
        ];
    },

    /**
     * @param {MyCourse} course
     * @param {ApiProblemSummary} problem
     */
    card(course, problem) {
        const href = link`/courses/${course.name}/problems/${problem.name}`,
            {grade, full_marks: full} = problem;
        const mine = grade !== null ?
            h("p", "", h("b", "", format.outOf(grade, full)), " ", marks.badge(problem),
                finalRun.badge(problem)) :
            h("span", "note", problem.used ? "No grade yet" : "Not submitted");
        return h("article", "card tile-link",
            h("p", "spread", format.state(problem.state), h("span", "note", problems.deadline(problem))),
            h("h2", "", h("a", {href}, problem.title || problem.name)), ui.note(problems.about(problem)),
            course.staff ? ui.note(`Weight ${problem.weight} · the ${problem.counting} submission counts`) :
                h("div", "standing", mine, ui.meter((grade || 0) / (full || 1))));
    },

    /** @param {ApiProblemSummary} problem */
    about(problem) {
        return problem.kind ? `${problem.kind_title} · ${problem.rules}` : "No version is live";
    },

    /**
     * The next time that matters.
     * @param {ApiProblemSummary} problem
     */
    deadline(problem) {
        const {state, opens_at: opens, own_due_at: due, own_closes_at: closes} = problem;
        if (state === "upcoming" && opens)
            return `Opens ${format.relative(opens)}`;
        if (state === "open" && (due || closes))
            return `${due ? "Due" : "Closes"} ${format.relative(due || closes || "")}`;
        return state === "late" && due ? `Was due ${format.relative(due)}` : "";
    },

    /**
     * What each page of a problem starts from.
     * @param {Visit} visit
     * @returns {Promise<ProblemPlace>}
     */
    async open(visit) {
        const course = session.course(visit.names.course);
        const route = link`/courses/${course.name}/problems/${visit.names.problem}`;
        /** @type {ApiProblem} */
        const problem = await api.get(route);
        const pages = ["Submissions", ...problem.leaderboard || course.staff ? ["Leaderboard"] : [],
            ...course.staff && marks.entries(problem.rubric).length ? ["Marks"] : [],
            ...course.staff ? ["Extensions", "Overrides", "Versions"] : [],
            ...course.staff && problem.final_run ? ["Final run"] : [],
            ...course.teaches ? ["Edit", "Settings"] : []];
        /** @type {[string, string][]} */
        const tabs = pages.map(page => [page, `${route}/${page.toLowerCase().replace(" ", "-")}`]);
        const heading = problems.heading(course, problem);
        const top = [heading, ui.tabs("Problem", [["Statement", route], ...tabs])];
        return {course, problem, route, top, heading};
    },

    /**
     * @param {MyCourse} course
     * @param {ApiProblem} problem
     */
    heading(course, problem) {
        return ui.heading(problem.title || problem.name, {
            up: [course.title, link`/courses/${course.name}`],
            badge: format.state(problem.state),
            about: [problems.about(problem), problems.deadline(problem)].filter(Boolean).join(" · "),
        });
    },

    /** @param {Visit} visit */
    async statementPage(visit) {
        const place = await problems.open(visit), {course, problem, route, top} = place;
        if (problem.version === null)
            return [top, ui.empty("No version of this problem has passed its check yet. ",
                h("a", {href: `${route}/versions`}, "See the check"))];
        const starters = problem.starters.map(language => ui.download(
            LANGUAGE_WORDS[language] || format.name(language), api.url(`${route}/starter`, {language})));
        const warning = h("p", {class: "note warn quiet", role: "status"}), terms = h("div", "");
        problems.followDeadline(visit, place, now => {
            dom.say(warning, course.staff ? "" : problems.lateWarning(now));
            dom.fill(terms, problems.terms(course, now));
        });
        return [top, h("div", "sided",
            h("aside", {class: "stack wide-gaps", "aria-label": "Submitting"},
                ui.card("Submit", problems.submitForm(place, warning), terms),
                starters.length > 0 && ui.card("Starter programs", h("div", "actions", starters)),
                statement.attachments(route, problem.attachments),
                problem.limits && ui.card("Limits", problems.limits(problem.limits))),
            h("div", "stack wide-gaps", statement.article(route, problem.statement_html),
                problem.rubric && ui.card("Rubric", problems.rubric(problem.rubric))))];
    },

    /**
     * Calls `show` now, and again when the due or the closing time passes. The server is asked then, since it
     * may have a later time by now. The page is not drawn again, which would lose the chosen files.
     * @param {Visit} visit
     * @param {ProblemPlace} place
     * @param {(problem: ApiProblem) => void} show
     */
    followDeadline(visit, {course, problem, route, heading}, show) {
        const next = () => ({open: problem.own_due_at || problem.own_closes_at,
            late: problem.own_closes_at})[problem.state];
        show(problem);
        visit.poll(1000, async () => {
            const time = next();
            if (time && session.now() > Date.parse(time)) {
                /* If the login has ended meanwhile, the warning is still due. */
                problem = await api.get(route).catch(error => error.status !== 401 ? Promise.reject(error) :
                    {...problem, state: time === problem.own_closes_at ? "closed" : "late"});
                heading.replaceChildren(...problems.heading(course, problem).childNodes);
                show(problem);
            }
            return Boolean(next());
        });
    },

    /** @param {ApiProblem} problem */
    lateWarning({state, counting, used}) {
        const replaces =
            counting === "last" && used > 0 ? " It will count in place of your earlier ones." : "";
        return {late: `The due time has passed: this will be late.${replaces}`,
            closed: "This problem has closed. Ask the course's staff if you need an extension."}[state] || "";
    },

    /**
     * Why a student cannot submit now, or "".
     * @param {ProblemPlace} place
     */
    hindrance({course, problem}) {
        if (course.archived)
            return "This course is archived.";
        if (course.staff)
            return "";
        if (problem.state === "closed")
            return "This problem is closed.";
        if (problem.quota && problem.used >= problem.quota)
            return "You have used all your submissions.";
        if (!problem.next_submission_at)
            return "";
        /* Times are shown without seconds, so this is the first whole minute that is late enough. */
        const next = new Date(Math.ceil(Date.parse(problem.next_submission_at) / 60000) * 60000);
        return ["You have used your submissions for these 24 hours. You can submit again from ",
            format.time(next.toISOString()), "."];
    },

    /**
     * @param {ProblemPlace} place
     * @param {HTMLElement} warning of lateness
     */
    submitForm(place, warning) {
        const {problem, route} = place, hindrance = problems.hindrance(place);
        if (hindrance)
            return ui.empty(hindrance);
        /* One key while the choice and its content stay the same, so a second try submits nothing twice. */
        let key = "", keyed = "";
        const picker = new Picker("Drop a source file, an archive or a folder here.",
            {many: true, chosen: () => keyed = ""});
        const handIn = (/** @type {object[]} */ files) => {
            if (keyed !== JSON.stringify(files))
                key = crypto.getRandomValues(new Uint32Array(4)).join("-");
            keyed = JSON.stringify(files);
            return api.send("POST", `${route}/submissions`, {files, name: picker.name, key});
        };
        const most = 2 ** 20 * Math.max(...Object.values(problem.limits || {}).map(one => one.submission_mb));
        return forms.form([picker.element, warning], "Submit", async () => {
            if (picker.size() > most + 64 * 2 ** 20) // SPARE_MB, for documents and old executables
                throw new ApiError(400,
                    `That is ${format.size(picker.size())}; the limit is ${format.size(most)}.`);
            const {id} = await picker.upload(handIn);
            ui.notify(`Submission ${id} is saved.`);
            if (picker.element.isConnected)
                location.assign(link`/submissions/${id}`);
        });
    },

    /**
     * @param {MyCourse} course
     * @param {ApiProblem} problem
     */
    terms(course, problem) {
        const left = (/** @type {?number} */ quota, /** @type {number} */ used) =>
            quota && `${course.staff ? quota : Math.max(0, quota - used)} of ${quota}`;
        const grade = problem.grade !== null && h("b", "", format.outOf(problem.grade, problem.full_marks));
        return ui.facts([
            [problem.provisional ? "Provisional grade" : "Your grade", grade && problem.submission ?
                h("a", {href: link`/submissions/${problem.submission}`}, grade) : grade],
            ["Not final", problem.regrading && "A regrade is being applied"],
            ["Still to come", problem.unmarked && "Points that the staff give by hand"],
            ["Comment", problem.comment],
            ["Team", problem.teams && problems.team(course, problem)],
            ["Opens", problem.state === "upcoming" && format.time(problem.opens_at)],
            [problem.own_due_at === problem.due_at ? "Due" : "Extended to", format.time(problem.own_due_at)],
            ["Closes", format.time(problem.own_closes_at)],
            ["Submissions left", left(problem.quota, problem.used)],
            ["Left for 24 hours", left(problem.daily_quota, problem.used_today)],
            ["What counts", `Your ${problem.counting} submission`],
            ["Final run", problem.final_run && "On one seed for the class. It gives the grade."],
            ["In a tournament", problem.has_tournaments &&
                `Your ${problem.counting} accepted one plays, and may get a new grade`],
        ]);
    },

    /**
     * @param {MyCourse} course
     * @param {ApiProblem} problem
     */
    team(course, {team}) {
        if (!team)
            return course.staff ? "Students submit for their teams" : "You have none, so you submit alone";
        return [h("bdi", "", team.name),
            ui.note(team.members.map(member => member.full_name || member.name).join(", "))];
    },

    /** @param {Record<string, Record<string, number>>} limits */
    limits({native, python}) {
        return ui.facts(PROBLEM_LIMITS.map(([key, title, unit]) => {
            const [one, other] =
                [native, python].map(own => own[key] ? format.number(own[key], 3) + unit : "");
            return [title, one === other ? one :
                [h("div", "", one || "None"), ui.note(`Python: ${other || "none"}`)]];
        }));
    },

    /** @param {ApiRubric} rubric */
    rubric({criteria, penalties = [], cap}) {
        const code = (/** @type {string | number} */ formula) => h("code", "", formula);
        const rows = [
            ...criteria.map(({name, points, max, bonus}) => ({name,
                rule: [points === undefined ? "Marked by hand" : code(points)],
                worth: [max !== undefined && format.grade(max), bonus && " bonus"]})),
            ...penalties.map(({name, when, percent, max = 100}) => ({name,
                rule: when === undefined ? ["Marked by hand"] : ["if ", code(when)],
                worth: [h("span", "bad wraps", percent === undefined ? `up to −${max}` :
                    ["−", isNaN(Number(percent)) ? code(`(${percent})`) : percent], "%")]})),
        ];
        return [
            Table.of("Lines of the rubric", rows, [
                {title: "Part", cell: row => row.name},
                {title: "Formula", cell: row => row.rule},
                {title: "Points", cell: row => row.worth, number: true},
            ], {empty: "The rubric has no lines."}),
            ui.note(cap !== undefined && `The sum is held to ${cap}. `,
                penalties.length > 0 && "Each penalty takes its share of what is left."),
        ];
    },
};
