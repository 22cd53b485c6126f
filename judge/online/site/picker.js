/* Choosing files or a folder, by dialog or by dropping them, and uploading them with a progress bar. */
/* global h, dom, ui, api, format, ApiError */
/* exported Picker */
"use strict";

/** @typedef {{path: string, file: File, hash?: string}} Picked `hash` is set once the server has the file */

/* What tools leave in a folder, and no build reads. */
const PICKER_LITTER = /(^|\/)(\.git|\.svn|\.hg|\.venv|\.idea|\.vscode|__pycache__|__MACOSX|\.DS_Store)(\/|$)/;
const PICKER_FILE_LIMIT = 1000;

class Picker {
    /**
     * @param {string} prompt
     * @param {{many?: boolean, accept?: string, chosen?: () => void}} options `many` also takes a folder
     */
    constructor(prompt, {many = false, accept, chosen = () => {}}) {
        /** @type {Picked[]} */
        this.files = [];
        this.name = "";
        this.many = many;
        this.chosen = chosen;
        this.stopper = new AbortController();
        this.status = h("p", {role: "status"}, prompt);
        this.bar = h("progress", {hidden: true, "aria-label": "Upload"});
        this.stop = ui.button("Stop", () => this.stopper.abort(), {hidden: true});
        this.choices = h("div", "actions",
            this.chooser(many ? "Choose files" : "Choose a file", {multiple: many, accept}),
            many && this.chooser("Choose a folder", {webkitdirectory: true}));
        /** @type {HTMLElement} */
        this.element = h("div", {
            class: "drop",
            ondragover: () => this.element.classList.add("over"),
            ondragleave: () => this.element.classList.remove("over"),
            ondrop: event =>
                this.drop(event).catch(error => ui.notify(`That cannot be read: ${error}`, "bad")),
        }, this.status, this.choices, this.bar, this.stop);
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
            input.value = ""; /* or choosing the same file again, once it is mended, would do nothing */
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
        if (PICKER_LITTER.test(entry.name) || files.length > PICKER_FILE_LIMIT)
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
     * One folder gives its name, and the paths start inside it.
     * @param {Picked[]} all
     */
    take(all) {
        if (!this.bar.hidden)
            return;
        const files = all.filter(({path}) => !PICKER_LITTER.test(path));
        const top = files.length ? files[0].path.split("/")[0] : "";
        const folder = files.every(({path}) => path.startsWith(`${top}/`));
        const fault = !files.length ? "There is no file in that." :
            !this.many && files.length > 1 ? "Choose one file." : files.length > PICKER_FILE_LIMIT ?
                `That is over ${format.count(PICKER_FILE_LIMIT, "file")}. Choose an archive of them.` : "";
        this.files = fault ? [] :
            files.map(({path, file}) => ({path: path.slice(folder ? top.length + 1 : 0), file}));
        this.name = folder || files.length === 1 ? top : `${top} and ${files.length - 1} more`;
        this.element.classList.toggle("chosen", !fault);
        dom.fill(this.status, fault ? h("span", "bad", fault) : [h("b", "", this.name), " · ",
            (folder || files.length > 1) && `${format.count(files.length, "file")}, `,
            format.size(this.size())]);
        this.element.dispatchEvent(new Event("input", {bubbles: true}));
        if (!fault)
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
     * Shows the bar and the Stop button, and has the browser ask before the tab is closed, while `work` runs.
     * @template Outcome
     * @param {(sending: Required<Omit<Sending, "query">>) => Promise<Outcome>} work
     */
    async sending(work) {
        const hold = (/** @type {Event} */ event) => event.preventDefault();
        const show = (/** @type {boolean} */ busy) => {
            this.bar.hidden = this.stop.hidden = !busy;
            this.choices.hidden = busy;
        };
        const size = this.size();
        const progress = (/** @type {number} */ bytes) =>
            dom.set(this.bar, {value: bytes < size && bytes / size});
        this.need();
        this.stopper = new AbortController();
        const dialog = this.element.closest("dialog");
        if (dialog)
            dialog.onclose = () => this.stopper.abort();
        progress(0);
        show(true);
        addEventListener("beforeunload", hold);
        try {
            return await work({progress, signal: this.stopper.signal});
        } finally {
            show(false);
            removeEventListener("beforeunload", hold);
        }
    }

    /** Sends the files that an earlier try did not, and lists all for a submission or a problem. */
    upload() {
        return this.sending(async ({progress, signal}) => {
            let sent = 0;
            for (const picked of this.files) {
                picked.hash = picked.hash || (await api.send("POST", "/files", picked.file,
                    {progress: bytes => progress(sent + bytes), signal})).hash;
                sent += picked.file.size;
            }
            return this.files.map(({path, hash}) => ({path, hash}));
        });
    }
}
