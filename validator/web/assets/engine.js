/* What both halves of the page use: the worker, the choice of rules, and saving a file. */
/* global runWorker */
/* exported Engine, RulesChooser, pagePart, saveText, showFailure */
"use strict";

/**
 * @param {string} selector
 * @returns {any}
 */
function pagePart(selector) {
    return document.querySelector(selector);
}

/** @param {string} message "" takes the last one away */
function showFailure(message) {
    pagePart("#failure").textContent = message;
    pagePart("#failure").hidden = !message;
}

/**
 * @param {string} name
 * @param {string} text
 */
function saveText(name, text) {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([text], {type: "application/octet-stream"}));
    link.download = name;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

class Engine {
    /** @param {string} module in base 64 */
    constructor(module) {
        /** @type {((reply: any) => void)[]} */
        this.waiting = [];
        this.broken = "";
        /** @type {(share: number) => void} */
        this.onProgress = () => undefined;
        const script = new Blob([`"use strict"; (${runWorker})();`], {type: "text/javascript"});
        this.worker = new Worker(URL.createObjectURL(script));
        this.worker.onmessage = ({data}) =>
            data.reply ? this.waiting.splice(0, 1)[0](data.reply) : this.onProgress(data.progress);
        this.worker.onerror = ({message}) => {
            this.broken = `this browser cannot run the page's WebAssembly; try a newer one (${message})`;
            this.waiting.splice(0).forEach(resolve => resolve({error: this.broken}));
            this.worker.terminate();
        };
        this.worker.postMessage(module);
    }

    /**
     * Calls a function of exports.h. Replies come in the order of the calls.
     * @param {string} name
     * @param {object} request
     * @param {Blob} [file]
     * @returns {Promise<any>}
     */
    call(name, request = {}, file = undefined) {
        if (this.broken)
            return Promise.resolve({error: this.broken});
        this.worker.postMessage({name, request, file});
        return new Promise(resolve => this.waiting.push(resolve));
    }
}

/** A select of the built-in rule sets and "From a file". Its value is `rules` as tilejudge.h takes it. */
class RulesChooser {
    /**
     * @param {HTMLSelectElement} select
     * @param {string[]} names
     * @param {() => void} changed
     */
    constructor(select, names, changed) {
        const fromFile = new Option("From a file…", "file");
        select.append(...names.map(name => new Option(name)), fromFile);
        this.select = select;
        this.chosen = select.value;
        this.choose = (/** @type {string} */ value) => {
            this.chosen = select.value = value;
            changed();
        };
        select.addEventListener("change", () => {
            if (!fromFile.selected) {
                this.choose(select.value);
                return;
            }
            select.value = this.chosen;
            const input = pagePart("#rules-file");
            input.value = "";
            input.onchange = () => input.files[0] && this.add(input.files[0]);
            input.click();
        });
    }

    /** @param {File} file */
    async add(file) {
        const text = file.size <= 1 << 20 ? await file.text().catch(() => "") : "";
        if (!text.trimStart().startsWith("{")) {
            showFailure(`${file.name} is not a rule set, which is a JSON object in UTF-8, of at most 1 MiB.`);
            return;
        }
        this.select.add(new Option(file.name, text), this.select.length - 1);
        this.choose(text);
    }
}
