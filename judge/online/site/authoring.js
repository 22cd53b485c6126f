/* For instructors: adding a problem, its versions and their checks, and its settings. */
/* global h, dom, ui, forms, api, format, link, ApiError, Picker, Table, courses, problems, rejudges */
/* global grades */
/* exported authoring */
"use strict";

const authoring = {
    /** The fields that say where a problem comes from. */
    async source() {
        /** @type {string[]} */
        const shipped = (await api.get("/shipped")).problems;
        const from = forms.select("From",
            [["", "My own files"], ...shipped.map(one => [one, `Shipped: ${one}`])]);
        const picker = new Picker("Drop the problem's folder here, or an archive of it.", {many: true});
        const show = () => picker.element.hidden = Boolean(from.control.value);
        from.control.addEventListener("change", show);
        show();
        /** @type {(route: string, fields: object) => Promise<any>} */
        const post = (route, fields) => from.control.value ?
            api.send("POST", route, {...fields, shipped: from.control.value}) :
            picker.upload(files => api.send("POST", route, {...fields, files}));
        return {from, picker, post};
    },

    /** @param {MyCourse} course */
    async add(course) {
        const {from, picker, post} = await authoring.source();
        const name = forms.input("Name", courses.nameTraits, "What students give to tilejudge submit.");
        const hidden = forms.checkbox("Hide it from students until I have set its times", true);
        let offered = "";
        const offer = (/** @type {string} */ text) => {
            if (name.control.value === offered)
                name.control.value = offered = text.replace(/\.(zip|tar|tgz|tar\.\w+)$/i, "");
        };
        from.control.addEventListener("change", () => offer(from.control.value));
        picker.chosen = () => offer(picker.name.includes(" ") ? "" : picker.name);
        forms.dialog("Add a problem", [from, picker.element, name, hidden], "Check and add",
            () => post(link`/courses/${course.name}/problems`,
                {name: name.control.value, hidden: hidden.control.checked}),
            problem => location.assign(link`/courses/${course.name}/problems/${problem.name}/versions`));
    },

    /**
     * @param {Visit} visit
     * @param {ProblemPlace} place
     */
    async update(visit, {problem, route}) {
        const {from, picker, post} = await authoring.source();
        const patch = forms.checkbox("Keep the live version's other files", false);
        from.control.addEventListener("change", () => patch.element.hidden = Boolean(from.control.value));
        const send = () => post(`${route}/versions`, {patch: patch.control.checked && !patch.element.hidden});
        forms.dialog("Update the problem", [from, picker.element, problem.version !== null && patch],
            "Check and update", send, () => visit.reload());
    },

    /**
     * @param {string} route of the version
     * @param {string} title
     * @param {string} name of the problem
     */
    async showFiles(route, title, name) {
        /** @type {{path: string, size: number}[]} */
        const files = (await api.get(`${route}/files`)).files;
        forms.tell(`Files of ${title.toLowerCase()}`, Table.of("Files of the version", files, [
            {title: "File", cell: ({path}) =>
                h("a", {href: api.url(`${route}/file`, {path}), download: ""}, path)},
            {title: "Size", cell: row => format.size(row.size), number: true},
        ], {empty: "There are no files.", search: row => row.path}),
        ui.button("Download all as a zip", async () =>
            dom.save(`${name}.zip`, await api.file(`${route}/zip`))));
    },

    /** @param {ProblemPlace} place */
    remove({course, problem, route}) {
        forms.confirm(`Remove ${problem.name}?`,
            "Its versions, settings and extensions are removed for good. Download any files that you need.",
            "Remove", () => api.send("DELETE", route), () => location.assign(link`/courses/${course.name}`));
    },

    /** @param {Visit} visit */
    async versionsPage(visit) {
        const course = courses.staffed(visit);
        /** @type {() => Promise<ApiVersion[]>} */
        const load = async () =>
            (await api.get(link`/courses/${course.name}/problems/${visit.names.problem}/versions`)).versions;
        /* In this order, a check that ends between the two requests is noticed by the poll. */
        const versions = await load(), place = await problems.open(visit), {problem, route} = place;
        const checking = (/** @type {ApiVersion[]} */ all) => {
            const version = all.filter(one => one.state === "checking").pop();
            return !!version && {text: format.name(version.step || "waiting"), fraction: version.fraction};
        };
        const settings = h("a", {href: `${route}/settings`}, "Settings");
        return [
            place.top,
            course.teaches && h("div", "actions",
                ui.button("Update the problem", () => authoring.update(visit, place), {class: "primary"}),
                problem.rubric && ui.button("Rejudge or regrade", () => rejudges.start(course, [problem]))),
            checking(versions) && ui.progress(visit, versions, load, checking,
                "Its solutions are graded and its opponents prepared. It goes live only if that passes.",
                ([newest]) => `Version ${newest.id} ${newest.live ? "is live" : "failed its check"}.`),
            problem.hidden && problem.version !== null && ui.callout("warn", "Hidden from students",
                course.teaches && ["Set its times and show it in ", settings, "."]),
            await grades.rescaled(course, problem),
            versions.map((version, i) => authoring.version(visit, place, version, i === 0)),
        ];
    },

    /**
     * @param {Visit} visit
     * @param {ProblemPlace} place
     * @param {ApiVersion} version
     * @param {boolean} newest
     */
    version(visit, {course, problem, route}, version, newest) {
        const title = `Version ${version.id}`, spare = version.state === "ready" && !version.live;
        const restore = () => forms.confirm(`Make version ${version.id} live?`,
            "New submissions will be judged by it. Results stay as they are until you rejudge.",
            "Make it live",
            () => api.send("PATCH", route, {version: version.id}), () => visit.reload());
        const state = format.state(version.live ? "live" : spare ? "replaced" : version.state);
        const files = ui.rowButton("Files", title,
            () => authoring.showFiles(`${route}/versions/${version.id}`, title, problem.name));
        const retry = course.teaches && newest && version.state === "failed" &&
            h("a", {href: `${route}/edit`}, "Correct it");
        return ui.panel(title,
            [retry, files, course.teaches && spare && ui.rowButton("Make live", title, restore), state],
            ui.note(format.time(version.created_at), version.created_by && ` by ${version.created_by}`),
            version.report && h("details", {open: newest}, h("summary", "", "What the check found"),
                ui.output(version.report)));
    },

    /** @param {Visit} visit */
    async settingsPage(visit) {
        if (!courses.staffed(visit).teaches)
            throw new ApiError(403, "This page is for the course's instructors.");
        const place = await problems.open(visit), {problem, route, top} = place;
        const count = (/** @type {string} */ label, /** @type {?number} */ value) =>
            forms.input(label, {type: "number", min: 1, value, placeholder: "No limit"});
        const opens = forms.time("Opens", problem.opens_at, "If empty, it is open now.");
        const due = forms.time("Due", problem.due_at, "After this, the rubric's late penalty applies.");
        const closes = forms.time("Closes", problem.closes_at, "After this, students cannot submit.");
        const quota = count("Submissions in all", problem.quota);
        const daily = count("Submissions in 24 hours", problem.daily_quota);
        const counting = forms.select("What counts", [["best", "The best submission"],
            ["last", "The last submission"]], problem.counting);
        const weight = forms.input("Weight in the total",
            {type: "number", min: 0, step: "any", required: true, value: problem.weight});
        const hidden = forms.checkbox("Hidden from students", problem.hidden);
        const leaderboard = forms.checkbox("Students see the leaderboard", problem.leaderboard);
        const teams = forms.checkbox("Students submit for their teams, which are set in the roster",
            problem.teams);
        const finalRun = forms.checkbox("Grades are provisional until a final run on one seed",
            problem.final_run);
        const parts = [
            forms.row(opens, due, closes),
            ui.note(`Times are in your time zone, ${format.zone}. `,
                "A due or closing time lasts to the end of its minute. ",
                `Days of lateness are counted in the course's time zone, ${place.course.time_zone}. `,
                "To apply a changed due time to existing results, regrade them."),
            forms.row(quota, daily, counting, weight), finalRun, hidden, leaderboard, teams,
        ];
        return [top, ui.card("Settings", forms.form(parts, "Save", async () => {
            await api.send("PATCH", route, {
                opens_at: opens.read(), due_at: due.read(), closes_at: closes.read(),
                quota: Number(quota.control.value) || null, daily_quota: Number(daily.control.value) || null,
                counting: counting.control.value, weight: Number(weight.control.value),
                final_run: finalRun.control.checked,
                hidden: hidden.control.checked, leaderboard: leaderboard.control.checked,
                teams: teams.control.checked,
            });
            await visit.reload();
            ui.notify("The settings are saved.");
        })), ui.panel("Remove the problem", ui.button("Remove", () => authoring.remove(place)),
            ui.note("This is possible only while it has no submissions and no grades."))];
    },
};
