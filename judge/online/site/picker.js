/* Choosing files or a folder, by dialog or by dropping them, and uploading them with a progress bar. */
/* global h, dom, ui, forms, api, format, ApiError, CLUTTER_PATTERNS */
/// <reference path="clutter.d.ts" />
/* exported Picker, uploads */
"use strict";

/**
 * @typedef {{path: string, file: File}} Picked
 * @typedef {Picked[]} PickedItem a file, or all the files of a folder
 */

/* Matches a path that the judge would leave out, so there is no need to upload it. */
const PICKER_CLUTTER = new RegExp(
    `(^|/)(${CLUTTER_PATTERNS.replace(/\./g, "\\.").replace(/\*/g, "[^/]*").replace(/ /g, "|")})(/|$)`);
const PICKER_FILE_LIMIT = 1000;

/* The uploads that are running. They go on when the user turns to another page of the site. */
const uploads = {
    /** @type {Map<Picker, Promise<unknown>>} */
    running: new Map(),

    /**
     * Has the browser ask before the tab is closed or loaded again.
     * @param {Event} event
     */
    hold(event) {
        event.preventDefault();
    },

    /**
     * @param {Picker} picker
     * @param {Promise<unknown>} done
     */
    add(picker, done) {
        uploads.running.set(picker, done);
        addEventListener("beforeunload", uploads.hold);
    },

    /** @param {Picker} picker */
    remove(picker) {
        uploads.running.delete(picker);
        if (!uploads.running.size)
            removeEventListener("beforeunload", uploads.hold);
    },

    /** @param {Element} [part] of the page, to list only the uploads that it shows */
    within(part) {
        return [...uploads.running.keys()].filter(picker => !part || part.contains(picker.element));
    },

    /**
     * Stops them, and waits until they have ended.
     * @param {Picker[]} pickers
     */
    stop(pickers) {
        pickers.forEach(picker => picker.stopper.abort());
        /* Each one's own form shows how it failed. */
        return Promise.all(pickers.map(picker =>
            Promise.resolve(uploads.running.get(picker)).catch(() => {})));
    },

    /**
     * Asks before an action that would lose these uploads. If the user agrees, it stops them and runs `then`.
     * @param {Picker[]} pickers
     * @param {string} action such as "log out"
     * @param {() => unknown} then
     */
    confirmStop(pickers, action, then) {
        const names = pickers.map(picker => picker.name).join(", ");
        forms.confirm("Stop the upload?",
            `The upload of ${names} has not ended. If you ${action} now, it stops and nothing is handed in.`,
            `Stop and ${action}`, () => uploads.stop(pickers), then);
    },
};

class Picker {
    /**
     * @param {string} prompt
     * @param {{many?: boolean, accept?: string, chosen?: () => void}} options `many` keeps a list
     *     of files and folders, to which each choice adds
     */
    constructor(prompt, {many = false, accept, chosen = () => {}}) {
        /** @type {Map<string, PickedItem>} by name */
        this.items = new Map();
        /** @type {Picked[]} what is sent */
        this.files = [];
        this.name = "";
        this.prompt = prompt;
        this.many = many;
        this.chosen = chosen;
        this.stopper = new AbortController();
        this.status = h("p", {role: "status"}, prompt);
        this.list = h("ul", {class: "picked", "aria-label": "Chosen files", tabindex: -1, hidden: true});
        this.bar = h("progress", {hidden: true, "aria-label": "Upload"});
        this.stop = ui.button("Stop", () => this.stopper.abort(), {hidden: true});
        this.choices = h("div", "actions",
            this.chooser(many ? "Add files" : "Choose a file", {multiple: many, accept}),
            many && this.chooser("Add a folder", {webkitdirectory: true}));
        /** @type {HTMLElement} */
        this.element = h("div", {
            class: "drop",
            ondragover: () => this.element.classList.add("over"),
            ondragleave: () => this.element.classList.remove("over"),
            ondrop: event =>
                this.drop(event).catch(error => ui.notify(`That cannot be read: ${error}`, "bad")),
        }, this.status, this.list, this.choices, this.bar, this.stop);
    }

    /**
     * @param {string} text
     * @param {Traits} traits
     */
    chooser(text, traits) {
        const input = h("input", {type: "file", hidden: true, ...traits});
        input.addEventListener("change", () => {
            this.take([...input.files || []].map(file =>
                ({path: file.webkitRelativePath || file.name, file})));
            input.value = ""; /* or choosing the same file again, once it is fixed, would do nothing */
        });
        return [input, ui.button(text, () => input.click())];
    }

    /** @param {DragEvent} event */
    async drop({dataTransfer}) {
        this.element.classList.remove("over");
        const items = [...dataTransfer ? dataTransfer.items : []].filter(item => item.kind === "file");
        /* Items can be read only before the first await. */
        const dropped = items.map(item => ({entry: item.webkitGetAsEntry(), file: item.getAsFile()}));
        /** @type {Picked[]} */
        const files = [];
        for (const {entry, file} of dropped) {
            if (entry && entry.isDirectory)
                await Picker.walk(entry, files);
            else if (file)
                files.push({path: file.name, file});
        }
        this.take(files);
    }

    /**
     * @param {FileSystemEntry} entry
     * @param {Picked[]} files to add to
     */
    static async walk(entry, files) {
        if (PICKER_CLUTTER.test(entry.name) || files.length > PICKER_FILE_LIMIT)
            return;
        if (entry.isFile) {
            const leaf = /** @type {FileSystemFileEntry} */ (entry);
            files.push({path: entry.fullPath.slice(1),
                file: await new Promise((ok, no) => leaf.file(ok, no))});
            return;
        }
        /* A reader gives a folder in batches, and then an empty one. */
        const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
        for (let batch; (batch = await new Promise((ok, no) => reader.readEntries(ok, no))).length;)
            for (const inner of batch)
                await Picker.walk(inner, files);
    }

    /**
     * A file or a folder takes the place of one with the same name.
     * @param {Picked[]} all
     */
    take(all) {
        if (uploads.running.has(this)) {
            ui.notify(`${this.name} is still being sent. Stop it before you choose other files.`, "bad");
            return;
        }
        const files = all.filter(({path}) => !PICKER_CLUTTER.test(path));
        /** @type {Map<string, PickedItem>} */
        const added = new Map();
        for (const picked of files) {
            const [top] = picked.path.split("/"), item = added.get(top) || [];
            item.push(picked);
            added.set(top, item);
        }
        const items = new Map([...this.many ? this.items : [], ...added]);
        const count = [...items.values()].flat().length;
        const fault = !files.length ? "There is no file in that." :
            !this.many && count > 1 ? "Choose one file." : count > PICKER_FILE_LIMIT ?
                `That is over ${format.count(PICKER_FILE_LIMIT, "file")}. Choose an archive of them.` : "";
        this.show(!fault ? items : this.many ? this.items : new Map(), fault);
    }

    /** @param {PickedItem} item */
    static isFolder(item) {
        return item[0].path.includes("/");
    }

    /**
     * If there is one folder, the paths start inside it. So a file of weights that is added to a project's
     * folder lies beside the code, and replaces a file of that name there.
     * @param {PickedItem[]} items
     */
    static arrange(items) {
        const folders = items.filter(Picker.isFolder), loose = items.filter(item => !Picker.isFolder(item));
        const inside = folders.flat().map(({path, file}) =>
            ({path: folders.length === 1 ? path.slice(path.indexOf("/") + 1) : path, file}));
        return [...new Map([...inside, ...loose.flat()].map(picked => [picked.path, picked])).values()];
    }

    /**
     * @param {Map<string, PickedItem>} items
     * @param {string} [fault] of the choice that was just refused
     */
    show(items, fault = "") {
        const [first = ""] = items.keys(), count = items.size;
        const about = (/** @type {Picked[]} */ files, /** @type {boolean} */ counted) =>
            [counted && `${format.count(files.length, "file")}, `,
                format.size(files.reduce((sum, {file}) => sum + file.size, 0))];
        const remove = (/** @type {string} */ name) => {
            if (!uploads.running.has(this))
                this.show(new Map([...items].filter(([other]) => other !== name)));
            if (this.list.hidden)
                /** @type {HTMLElement} */ (this.choices.querySelector("button")).focus();
        };
        this.items = items;
        this.files = Picker.arrange([...items.values()]);
        this.name = count > 1 ? `${first} and ${count - 1} more` : first;
        this.element.classList.toggle("chosen", count > 0);
        dom.fill(this.status, fault ? h("span", "bad", fault) : !count ? this.prompt :
            [!this.many && [h("b", "", first), " · "], about(this.files, this.many)]);
        dom.fill(this.list, this.many && [...items].map(([name, item]) => h("li", "",
            h("span", "", h("b", "", name), h("small", "", " ", about(item, Picker.isFolder(item)))),
            ui.rowButton("Remove", name, () => remove(name)))));
        this.list.hidden = !this.many || !count;
        this.element.dispatchEvent(new Event("input", {bubbles: true}));
        if (count && !fault)
            this.chosen();
    }

    size() {
        return this.files.reduce((sum, {file}) => sum + file.size, 0);
    }

    /** The first file. */
    need() {
        if (!this.files.length)
            throw new ApiError(400, this.many ? "Choose files or a folder first." : "Choose a file first.");
        return this.files[0].file;
    }

    /** The file as a body for a route that takes CSV. Its bytes are kept, for the server to decode. */
    csv() {
        return new Blob([this.need()], {type: "text/csv"});
    }

    /**
     * Shows the bar and the Stop button while `work` runs, and counts it among the `uploads`.
     * @template Outcome
     * @param {(sending: Required<Omit<Sending, "query">>) => Promise<Outcome>} work
     */
    async sending(work) {
        const show = (/** @type {boolean} */ busy) => {
            this.bar.hidden = this.stop.hidden = !busy;
            this.choices.hidden = busy;
            this.list.classList.toggle("locked", busy);
        };
        const size = this.size();
        const progress = (/** @type {number} */ bytes) =>
            dom.set(this.bar, {value: bytes < size && bytes / size});
        this.need();
        this.stopper = new AbortController();
        const dialog = this.element.closest("dialog");
        /* Escape cancels a dialog. */
        const ask = (/** @type {Event} */ event) => {
            event.preventDefault();
            uploads.confirmStop([this], "close", () => dialog && dialog.close());
        };
        if (dialog) {
            dialog.onclose = () => this.stopper.abort();
            dialog.addEventListener("cancel", ask);
        }
        progress(0);
        show(true);
        try {
            const done = work({progress, signal: this.stopper.signal});
            uploads.add(this, done);
            return await done;
        } finally {
            show(false);
            uploads.remove(this);
            if (dialog)
                dialog.removeEventListener("cancel", ask);
        }
    }

    /** A browser refuses to read a file that was edited, moved or deleted after it was chosen. */
    async checkUnchanged() {
        for (const {path, file} of this.files) {
            const reader = file.stream().getReader();
            await reader.read().then(() => reader.cancel(), () => {
                this.show(new Map());
                throw new ApiError(400, `${path} has changed since you chose it, so nothing was handed in. ` +
                    "Choose your files again.");
            });
        }
    }

    /**
     * Sends the files, and then gives their list to `handIn`, which makes a submission or a problem of them.
     * Each try sends them all: what an earlier try sent may have been edited since.
     * @template Outcome
     * @param {(files: {path: string, hash: string}[]) => Promise<Outcome>} handIn
     */
    upload(handIn) {
        return this.sending(async ({progress, signal}) => {
            await this.checkUnchanged();
            const files = [];
            let sent = 0;
            for (const {path, file} of this.files) {
                const {hash} = await api.send("POST", "/files", file,
                    {progress: bytes => progress(sent + bytes), signal});
                files.push({path, hash});
                sent += file.size;
            }
            this.stop.hidden = true; /* from here on, the server may have taken it */
            return handIn(files);
        });
    }
}
