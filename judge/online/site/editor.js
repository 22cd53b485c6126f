/*
 * For instructors: editing a problem's statement, limits, rubric and other text files. An edit becomes a new
 * version. If its check fails, the page opens that version next time. What is typed and not sent is kept in
 * the tab's session storage.
 */
/* global h, ui, forms, api, session, ApiError, courses, problems, PROBLEM_LIMITS */
/* exported editor */
"use strict";

/** @type {[string, string, string][]} the path, the title and the hint of each */
const EDITOR_FILES = [
    ["statement.md", "Statement",
        "Markdown. A line with only {{points}} or {{limits}} becomes a table from the " +
        "rubric or the limits. A formula is $TeX$, and an image is ![text](attachments/NAME)."],
    ["problem.json", "Limits and rules", "The fields above change this text."],
    ["rubric.json", "Rubric",
        "Grades stay as they are until you regrade. A part that staff mark by hand has no formula: " +
        "{\"name\": \"Report\", \"by_hand\": true, \"max\": 20}."],
];
const EDITOR_BYTE_LIMIT = 2 ** 20;

/** The files of one version, as far as they have been opened and changed. */
class ProblemEdit {
    /**
     * @param {string} route of the problem
     * @param {number} base the version
     * @param {{path: string, size: number}[]} files
     */
    constructor(route, base, files) {
        this.route = route;
        this.base = base;
        this.files = files;
        this.key = `edit ${session.user().name} ${route}`;
        /** @type {Map<string, string>} the changed files' texts, by path */
        this.changes = new Map(JSON.parse(sessionStorage.getItem(this.key) || "[]"));
    }

    /** @param {string} path */
    async read(path) {
        if (!this.files.some(file => file.path === path))
            return "";
        const blob = await api.file(`${this.route}/versions/${this.base}/file`, {path});
        /* Unlike blob.text(), this follows a byte order mark. */
        const reader = new FileReader();
        await new Promise(done => {
            reader.onloadend = done;
            reader.readAsText(blob);
        });
        return String(reader.result);
    }

    /**
     * @param {string} path
     * @param {string} [hint]
     */
    async field(path, hint) {
        const area = h("textarea", {class: "code", rows: 16, spellcheck: "false"}), stored =
            await this.read(path);
        if (stored.includes("\0"))
            throw new ApiError(400, `${path} is not a text file. Replace it under Versions.`);
        area.value = stored;
        const original = area.value; /* with its line endings as a text area has them */
        if (this.changes.has(path))
            area.value = String(this.changes.get(path));
        area.addEventListener("input", () => {
            area.value === original ? this.changes.delete(path) : this.changes.set(path, area.value);
            sessionStorage.setItem(this.key, JSON.stringify([...this.changes]));
        });
        return forms.field(path, area, hint);
    }

    forget() {
        sessionStorage.removeItem(this.key);
    }

    async send() {
        if (!this.changes.size)
            throw new ApiError(400, "Nothing has been changed.");
        const files = [];
        for (const [path, text] of this.changes) {
            if (path.endsWith(".json"))
                ProblemEdit.parse(path, text);
            files.push({path, hash: (await api.send("POST", "/files", new File([text], path))).hash});
        }
        await api.send("POST", `${this.route}/versions`, {files, patch: true, base: this.base});
        this.forget();
    }

    /**
     * @param {string} path
     * @param {string} text
     */
    static parse(path, text) {
        try {
            return JSON.parse(text);
        } catch (error) {
            throw new ApiError(400, `${path} is not JSON. ${/** @type {Error} */ (error).message}.`);
        }
    }
}

const editor = {
    /** @param {Visit} visit */
    async page(visit) {
        if (!courses.staffed(visit).teaches)
            throw new ApiError(403, "This page is for the course's instructors.");
        const {problem, route, top} = await problems.open(visit);
        /** @type {ApiVersion} */
        const newest = (await api.get(`${route}/versions`)).versions[0];
        const versions = h("a", {href: `${route}/versions`}, "Versions");
        if (newest.state === "checking")
            return [top, ui.empty(`Version ${newest.id} is being checked. Follow it under `, versions, ".")];
        const failed = newest.state === "failed" && !visit.query.has("live");
        const base = failed ? newest.id : problem.version || newest.id;
        const edit = new ProblemEdit(route, base, (await api.get(`${route}/versions/${base}/files`)).files);
        const toLive = failed && problem.version !== null &&
            h("p", "", h("a", {href: visit.varied({live: 1})}, "Start from the live version instead"));
        const failure = failed && ui.callout("bad", `Version ${base} failed its check`,
            "Students do not see it. Its files are kept, so that you can correct them.",
            ui.output(newest.report), toLive);
        if (!edit.files.some(file => file.path === "problem.json"))
            return [top, failure,
                ui.empty("This version has no problem.json at its top. Upload another under ",
                    versions, ".")];
        const discard = () => {
            edit.forget();
            return visit.reload();
        };
        return [top, failure,
            edit.changes.size > 0 && ui.callout("warn", "You have changes that were not sent",
                `They are in ${[...edit.changes.keys()].join(", ")}.`,
                ui.button("Discard them", discard, {class: "small"})),
            forms.form(await editor.cards(edit, problem), "Check and update", async () => {
                await edit.send();
                location.assign(`${route}/versions`);
            })];
    },

    /**
     * @param {ProblemEdit} edit
     * @param {ApiProblem} problem
     */
    async cards(edit, problem) {
        const cards = await Promise.all(EDITOR_FILES.map(async ([path, title, hint]) => {
            const {element, control} = await edit.field(path, hint);
            return ui.card(title, path === "problem.json" && editor.limits(control, problem), element);
        }));
        const isOther = (/** @type {string} */ path) => EDITOR_FILES.every(([main]) => main !== path);
        const others = edit.files.filter(file => isOther(file.path) && file.size <= EDITOR_BYTE_LIMIT);
        const choice =
            forms.select("Open another file", [["", "Choose…"], ...others.map(({path}) => [path, path])], "",
                "If you change the rubric, a solution's expected grade may have to change too.");
        const opened = h("div", "stack"), paths = new Set();
        const open = async (/** @type {string} */ path) => {
            if (path && !paths.has(path))
                opened.append((await edit.field(path)).element);
            paths.add(path);
        };
        choice.control.addEventListener("change", () =>
            open(choice.control.value).catch(error => ui.notify(ui.explain(error), "bad")));
        for (const path of [...edit.changes.keys()].filter(isOther))
            await open(path);
        return [...cards, (others.length > 0 || paths.size > 0) &&
            ui.card("Other files", choice.element, opened)];
    },

    /**
     * Fields for the usual limits. They and the text of problem.json follow each other.
     * @param {HTMLTextAreaElement} text
     * @param {ApiProblem} problem
     */
    limits(text, problem) {
        const read = () => {
            try {
                return {...JSON.parse(text.value)};
            } catch (error) {
                return null; /* while it is being typed */
            }
        };
        const rows = PROBLEM_LIMITS.map(([key, title, unit]) => {
            const input = (/** @type {string} */ label) =>
                forms.input(label, {type: "number", min: 0, step: "any", placeholder: "Default"});
            const all = input(`${title} (${unit.trim()})`), python = input(`${title} in Python`);
            python.control.placeholder = "The same";
            const write = () => {
                const json = read(), own = python.control.value;
                const live = problem.limits ? problem.limits.native[key] : 0;
                const native = all.control.value ? Number(all.control.value) : own ? live : undefined;
                json.limits = {...json.limits, [key]: own ? {native, python: Number(own)} : native};
                text.value = `${JSON.stringify(json, null, 2)}\n`;
                text.dispatchEvent(new Event("input"));
            };
            all.control.oninput = python.control.oninput = write;
            return {key, all, python};
        });
        const show = () => {
            const json = read();
            for (const {key, all, python} of rows) {
                const limit = json && json.limits && json.limits[key], split = limit instanceof Object;
                const shown = (/** @type {unknown} */ value) =>
                    typeof value === "number" ? String(value) : "";
                all.control.disabled = python.control.disabled = !json;
                all.control.value = shown(split ? limit.native : limit);
                python.control.value = shown(split && limit.python);
            }
        };
        text.addEventListener("input", event => event.isTrusted && show());
        show();
        return h("div", "fields",
            rows.map(({all, python}) => h("div", "stack", all.element, python.element)));
    },
};
