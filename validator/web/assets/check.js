/* Takes a log, and shows what check.c makes of it. */
/* global RulesChooser, Viewer, pagePart, saveText, showFailure */
/* exported CheckPanel */
"use strict";

class CheckPanel {
    /**
     * @param {Engine} engine
     * @param {string[]} rules
     * @param {(log: string, game: number, move: number) => void} takeOver
     */
    constructor(engine, rules, takeOver) {
        this.engine = engine;
        this.takeOver = takeOver;
        /** @type {?File} */
        this.file = null;
        /** @type {?Viewer} */
        this.viewer = null;
        this.report = "";
        this.checks = 0;
        this.chooser = new RulesChooser(pagePart("#check-rules"), rules, () => this.check());
        engine.onProgress = share => pagePart("#progress").value = share;

        const input = pagePart("#log-file");
        pagePart("#choose").addEventListener("click", () => input.click());
        input.addEventListener("change", () => {
            if (input.files[0])
                this.open(input.files[0]);
            input.value = ""; /* so that a file that was rewritten can be chosen again */
        });
        for (const option of document.querySelectorAll("#options input"))
            option.addEventListener("change", () => this.check());
        pagePart("#options").onsubmit = () => false;
        pagePart("#save-report").addEventListener("click", () => saveText("report.json", `${this.report}\n`));
        Viewer.lead(() => pagePart("#check").hidden ? null : this.viewer);
    }

    /** @param {File} file */
    open(file) {
        this.file = file;
        pagePart("#open-game").value = "";
        return this.check();
    }

    /** @param {string} file its name */
    request(file) {
        /** @type {string[]} */
        const fields = pagePart("#fields").value.split(",").filter((/** @type {string} */ one) => one.trim());
        const options = {
            fields: Object.fromEntries(fields.map(one => `${one}=`.split("=", 2).map(word => word.trim()))),
            file,
            rules: this.chooser.select.value || undefined,
            partial: pagePart("#partial").checked,
            no_reward_check: pagePart("#no-reward-check").checked,
        };
        return {options: JSON.stringify(options), game: Number(pagePart("#open-game").value) || undefined};
    }

    clear() {
        if (this.viewer)
            this.viewer.pause();
        this.viewer = null;
        this.report = "";
        pagePart("#result").replaceChildren();
        pagePart("#report").hidden = true;
        showFailure("");
    }

    async check() {
        const {file} = this, number = ++this.checks;
        if (!file)
            return;
        this.clear();
        pagePart("#progress").hidden = false;
        const reply = await this.engine.call("check", this.request(file.name), file);
        if (number !== this.checks)
            return;
        pagePart("#progress").hidden = true;
        if (reply.error)
            showFailure(`${file.name}: ${reply.error}.`);
        else
            this.show(file.name, reply);
    }

    /**
     * @param {string} name
     * @param {{report: string, text: string, html: string}} reply
     */
    show(name, {report, text, html}) {
        this.report = report;
        pagePart("#result").innerHTML = html; /* from html.c, which escapes all that the log says */
        pagePart("#report pre").textContent = text;
        pagePart("#report").hidden = false;
        const root = pagePart("#result [data-viewer]");
        const viewer = this.viewer = new Viewer(root, JSON.parse(root.querySelector("script").text));
        const button = viewer.part(".viewer-stage").appendChild(document.createElement("button"));
        button.id = "take-over";
        button.textContent = "Play from this move";
        button.addEventListener("click", () => {
            viewer.pause();
            this.takeOver(name, viewer.replay.game.number, viewer.move);
        });
        root.focus({preventScroll: true});
    }
}
