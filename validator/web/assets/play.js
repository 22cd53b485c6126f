/* The student's own game. play.c makes every move, so no rule is here. */
/* global Board, ReplayFrames, RulesChooser, Viewer, pagePart, saveText, showFailure */
/* exported PlayPanel */
"use strict";

/**
 * What play.c replies. `start` and `moves` are as in a Game, and lead to the present board. `legal` has bit a
 * for action a, and `slides` counts those that can be undone.
 * @typedef {BoardShape & Game & {rules: string, hints: boolean, legal: number, slides: number}} PlayState
 */

/** @type {Record<string, number>} */
const PLAY_KEYS = {ArrowUp: 0, ArrowRight: 1, ArrowDown: 2, ArrowLeft: 3, KeyW: 0, KeyD: 1, KeyS: 2, KeyA: 3};
const SWIPE_PIXELS = 24, SLIDE_MS = 100;

class PlayPanel {
    /**
     * @param {Engine} engine
     * @param {string[]} rules
     */
    constructor(engine, rules) {
        this.engine = engine;
        /** @type {HTMLElement} */
        this.root = pagePart("#play");
        this.rules = "";
        this.chooser = new RulesChooser(pagePart("#play-rules"), rules, () => this.start());
        pagePart("#new-game").addEventListener("click", () => this.start());
        pagePart("#undo").addEventListener("click", () => this.send("undo"));
        pagePart("#save-log").addEventListener("click", () => this.save());
        /** @type {HTMLElement[]} by action */
        this.arrows = [0, 1, 2, 3].map(action => pagePart(`[data-slide="${action}"]`));
        this.arrows.forEach((arrow, action) => arrow.onclick = () => this.send("slide", {action}));
        document.addEventListener("keydown", event => this.press(event));
        this.listenForSwipes(pagePart("#play .board-frame"));
    }

    static freshSeed() {
        return String(crypto.getRandomValues(new Uint32Array(1))[0]);
    }

    async start() {
        if (await this.send("start", {rules: this.chooser.select.value, seed: PlayPanel.freshSeed()}))
            this.began(`A new game of ${this.rules}.`, true);
    }

    /**
     * @param {string} log its name
     * @param {number} game
     * @param {number} move
     */
    async takeOver(log, game, move) {
        if (!await this.send("take_over", {game, move, seed: PlayPanel.freshSeed()}))
            return;
        this.began(`You took over game ${game} of ${log} at move ${move}, under ${this.rules}.`, false);
        if (Array.from(this.chooser.select.options).some(option => option.value === this.rules))
            this.chooser.chosen = this.chooser.select.value = this.rules;
    }

    /**
     * @param {string} origin
     * @param {boolean} whole whether it began on an empty board, as a log must
     */
    began(origin, whole) {
        pagePart("#origin").textContent = origin;
        pagePart("#save-log").hidden = !whole;
        this.root.focus({preventScroll: true});
    }

    async save() {
        const {log, error} = await this.engine.call("log");
        if (error)
            showFailure(`Cannot save the game: ${error}.`);
        else
            saveText(`${this.rules}-game.txt`, log);
    }

    /**
     * Whether it succeeded.
     * @param {string} name
     * @param {object} [request]
     */
    async send(name, request) {
        const reply = await this.engine.call(name, request);
        showFailure(reply.error ? `Cannot play: ${reply.error}.` : "");
        if (!reply.error && (reply.moves || name !== "slide"))
            this.show(reply, name === "slide");
        return !reply.error;
    }

    /**
     * @param {PlayState} state
     * @param {boolean} slid
     */
    show(state, slid) {
        const {frames} = new ReplayFrames(state), now = frames[frames.length - 1];
        const board = new Board(pagePart("#play .board"), state);
        /* The tiles travel as in the slide, on the board that already has its new tile. */
        const frame = slid ? {...frames[1], board: now.board} : now;
        board.draw(frame, undefined, slid ? {before: frames[0], ms: SLIDE_MS} : undefined);
        if (slid)
            board.markNew(now.changes[0][0], SLIDE_MS);
        this.rules = state.rules;
        pagePart("#score").textContent = Viewer.count(now.score);
        pagePart("#slides").textContent = Viewer.count(state.slides);
        pagePart("#hint").className = `viewer-hint game-${state.style}`;
        pagePart("#hint").hidden = !state.hints;
        Viewer.showHint(pagePart("#hint span"), now.hint);
        pagePart("#over").hidden = state.legal !== 0;
        pagePart("#undo").setAttribute("aria-disabled", String(!state.slides));
        for (const [action, arrow] of this.arrows.entries())
            arrow.setAttribute("aria-disabled", String(!(state.legal >> action & 1)));
    }

    /** @param {KeyboardEvent} event */
    press(event) {
        const modified = event.ctrlKey || event.altKey || event.metaKey;
        if (this.root.hidden || modified || event.target instanceof HTMLSelectElement)
            return;
        if (event.code in PLAY_KEYS)
            this.send("slide", {action: PLAY_KEYS[event.code]});
        else if (event.key.toLowerCase() === "u")
            this.send("undo");
        else
            return;
        event.preventDefault();
    }

    /** @param {HTMLElement} frame around the board; unlike the tiles, it is never replaced */
    listenForSwipes(frame) {
        /** @type {?PointerEvent} */
        let down = null;
        frame.addEventListener("pointerdown", event => {
            down = event;
            frame.setPointerCapture(event.pointerId);
        });
        frame.addEventListener("lostpointercapture", event => {
            if (event.target === frame)
                down = null;
        });
        frame.addEventListener("pointermove", event => {
            if (!down || down.pointerId !== event.pointerId)
                return;
            const x = event.clientX - down.clientX, y = event.clientY - down.clientY;
            if (Math.hypot(x, y) < SWIPE_PIXELS)
                return;
            down = null;
            const across = x > 0 ? 1 : 3, along = y > 0 ? 2 : 0;
            this.send("slide", {action: Math.abs(x) > Math.abs(y) ? across : along});
        });
    }
}
