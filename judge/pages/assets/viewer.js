/*
 * The game viewer: `new Viewer(element, data)` fills an element, and `open(game, move)` turns to a move.
 * Each element with `data-viewer` becomes one, from the JSON inside it.
 */
/* global Board, ReplayFrames, SLIDES */
"use strict";

/**
 * What viewer.c writes. `game` and `move` are where it opens.
 * @typedef {BoardShape & {format: 1, hints: boolean, game: number, move: number, games: Game[]}} ViewerData
 */

/**
 * @param {string} action
 * @param {string} label
 * @param {string} path of its icon
 */
function viewerButton(action, label, path) {
    return `<button type="button" data-action="${action}" aria-label="${label}" title="${label}">` +
        `<svg viewBox="0 0 16 16" aria-hidden="true"><path d="${path}"/></svg></button>`;
}

const VIEWER_PLAY = "M4 2l10 6-10 6z", VIEWER_PAUSE = "M3 2h4v12H3zM9 2h4v12H9z";
const VIEWER_BACK = "M10 2l1.5 1.5L7 8l4.5 4.5L10 14 4 8z", VIEWER_ON = "M6 2L4.5 3.5 9 8l-4.5 4.5L6 14l6-6z";

/* Constant: data reaches the page only as text nodes. */
const VIEWER_MARKUP = `
<div class="viewer-stage">
  <div class="board-frame"><div class="board"></div></div>
  <input class="viewer-scrubber" type="range" aria-label="Move">
  <div class="viewer-row">
    ${viewerButton("first", "First move", "M3 3h2v10H3zM13 3v10L6 8z")}
    ${viewerButton("back", "Previous move", VIEWER_BACK)}
    ${viewerButton("play", "Play", VIEWER_PLAY)}
    ${viewerButton("forward", "Next move", VIEWER_ON)}
    ${viewerButton("last", "Last move", "M11 3h2v10h-2zM3 3v10l7-5z")}
    <select class="viewer-speed" aria-label="Moves a second">
      <option value="2">2/s</option><option value="6" selected>6/s</option><option value="20">20/s</option>
      <option value="100">100/s</option><option value="1000">1000/s</option>
    </select>
  </div>
</div>
<div class="viewer-facts">
  <div class="viewer-row viewer-games">
    <select aria-label="Game"></select>
    ${viewerButton("previous", "Previous game", VIEWER_BACK)}
    ${viewerButton("next", "Next game", VIEWER_ON)}
  </div>
  <dl class="figures">
    <div><dt>Move</dt><dd class="viewer-number"></dd></div>
    <div><dt>Score</dt><dd class="viewer-score"></dd></div>
    <div><dt>Largest</dt><dd class="viewer-largest"></dd></div>
    <div class="viewer-hint"><dt>Next</dt><dd><span></span></dd></div>
  </dl>
  <div class="viewer-status" aria-live="polite">
    <p class="viewer-move"></p>
    <p class="note viewer-names"></p>
  </div>
  <div class="callout bad viewer-fault">
    <h2></h2><p></p><pre><span></span><mark></mark><span></span></pre>
    <div class="viewer-boards"></div><p class="note"></p>
  </div>
  <button type="button" class="callout viewer-to-fault" data-action="fault"></button>
  <p class="callout note viewer-part"></p>
  <div class="viewer-curve">
    <span class="note viewer-length"></span>
    <svg viewBox="0 0 1000 100" preserveAspectRatio="none" aria-hidden="true"><path/><line y2="100"/></svg>
  </div>
</div>
<p class="note viewer-keys">
  <span><kbd>←</kbd> <kbd>→</kbd> step</span><span><kbd>Shift</kbd> by ten</span>
  <span><kbd>Space</kbd> play</span><span><kbd>Home</kbd> <kbd>End</kbd> start, end</span>
  <span><kbd>P</kbd> <kbd>N</kbd> previous, next game</span><span><kbd>F</kbd> next fault</span>
</p>`;

/** @type {Record<string, string>} */
const VIEWER_KEYS = {
    ArrowLeft: "back", ArrowRight: "forward", Home: "first", End: "last", " ": "play",
    p: "previous", n: "next", f: "fault",
};

class Viewer {
    /**
     * @param {HTMLElement} root
     * @param {ViewerData} data
     */
    constructor(root, data) {
        root.classList.add("viewer");
        root.tabIndex = -1;
        root.innerHTML = VIEWER_MARKUP;
        this.root = root;
        this.data = data;
        this.board = new Board(this.part(".board"), data);
        this.scrubber = /** @type {HTMLInputElement} */ (this.part(".viewer-scrubber"));
        this.speed = /** @type {HTMLSelectElement} */ (this.part(".viewer-speed"));
        this.chooser = /** @type {HTMLSelectElement} */ (this.part(".viewer-games select"));
        this.replay = new ReplayFrames(data.games[0]);
        this.move = 0;
        this.animation = 0;
        for (const game of data.games)
            this.chooser.add(new Option(Viewer.label(game), String(game.number)));
        this.part("[data-action=play]").classList.add("primary");
        this.part(".viewer-hint").classList.add(`game-${data.style}`);
        this.part(".viewer-hint").hidden = !data.hints;
        this.listen();
        this.open(data.game, data.move);
    }

    /** @param {number} number */
    static count(number) {
        return number.toLocaleString("en-US");
    }

    /** @param {Game} game */
    static label({number, fault, length, score, note}) {
        const {count} = Viewer;
        const outcome = fault ? `${fault.kind} fault at move ${count(length)}` : `score ${count(score)}`;
        return `Game ${count(number)} · ${outcome}${note ? ` · ${note}` : ""}`;
    }

    /**
     * @param {HTMLElement} element
     * @param {number} hint
     */
    static showHint(element, hint) {
        element.textContent = "–123+"[hint];
        element.className = hint ? `tile t${hint}` : "";
    }

    /** @param {string} selector */
    part(selector) {
        return /** @type {HTMLElement} */ (this.root.querySelector(selector));
    }

    /**
     * Sets a part's text, and hides it if there is none.
     * @param {string} selector
     * @param {string} text
     */
    say(selector, text) {
        const part = this.part(selector);
        if (part.textContent !== text)
            part.textContent = text;
        part.hidden = !text;
    }

    listen() {
        for (const button of this.root.querySelectorAll("button"))
            button.addEventListener("click", () => this.act(button.dataset.action || ""));
        this.root.addEventListener("keydown", event => this.press(event));
        this.scrubber.addEventListener("input", () => this.seek(Number(this.scrubber.value)));
        this.chooser.addEventListener("change", () => this.open(Number(this.chooser.value)));
        const curve = this.part(".viewer-curve svg");
        const point = (/** @type {PointerEvent} */ event) => {
            const {left, width} = curve.getBoundingClientRect(), {first, last} = this.replay;
            if (event.buttons === 1)
                this.seek(first + Math.round((event.clientX - left) / width * (last - first)));
        };
        curve.addEventListener("pointermove", point);
        curve.addEventListener("pointerdown", event => {
            curve.setPointerCapture(event.pointerId);
            point(event);
        });
    }

    /** @param {KeyboardEvent} event */
    press(event) {
        const action = VIEWER_KEYS[event.key] || VIEWER_KEYS[event.key.toLowerCase()];
        const opens = event.target instanceof HTMLButtonElement || event.target instanceof HTMLSelectElement;
        if (!action || event.ctrlKey || event.altKey || event.metaKey || (opens && action === "play"))
            return;
        event.preventDefault();
        this.act(action, event.shiftKey ? 10 : 1);
    }

    /** @param {string} action */
    act(action, stride = 1) {
        const {games} = this.data, index = games.indexOf(this.replay.game);
        /** @type {Record<string, () => unknown>} */
        const actions = {
            first: () => this.seek(this.replay.first),
            back: () => this.seek(this.move - stride),
            forward: () => this.seek(this.move + stride),
            last: () => this.seek(this.replay.last),
            play: () => this.animation ? this.pause() : this.play(),
            previous: () => index > 0 && this.open(games[index - 1].number),
            next: () => index + 1 < games.length && this.open(games[index + 1].number),
            fault: () => {
                const from = this.move < this.replay.last ? index : index + 1;
                const game = [...games.slice(from), ...games].find(other => other.fault);
                return game && this.open(game.number);
            },
        };
        actions[action]();
    }

    /**
     * False if the viewer does not hold that game.
     * @param {number} number
     * @param {number} [move] by default the game's fault or end
     */
    open(number, move = Infinity) {
        const game = this.data.games.find(other => other.number === number);
        if (!game)
            return false;
        this.replay = new ReplayFrames(game);
        const {first, last} = this.replay;
        this.chooser.value = String(number);
        this.scrubber.min = String(first);
        this.scrubber.max = String(last);
        this.say(".viewer-names", game.names);
        this.say(".viewer-length", `Score from move ${Viewer.count(first)} to ${Viewer.count(last)}`);
        this.say(".viewer-part", last - first === game.length ? "" :
            `This page holds moves ${Viewer.count(first)} to ${Viewer.count(last)} of this game's ` +
            `${Viewer.count(game.length)}. For others, run tilejudge show with --game ${number} --move M.`);
        this.drawCurve();
        this.move = NaN;
        this.seek(move);
        return true;
    }

    /** @param {number} move */
    seek(move) {
        this.pause();
        this.show(move, 110);
    }

    play() {
        if (this.move === this.replay.last)
            this.show(this.replay.first, 0);
        let due = 0, then = 0;
        const tick = (/** @type {number} */ now) => {
            const speed = Number(this.speed.value);
            /* A tab that was in the background does not leap ahead. */
            due += Math.min(now - then, 100) / 1000 * speed;
            then = now;
            if (due >= 1)
                this.show(this.move + Math.floor(due), speed > 20 ? 0 : Math.min(110, 700 / speed));
            due %= 1;
            if (this.move === this.replay.last)
                this.pause();
            else
                this.setAnimation(requestAnimationFrame(tick));
        };
        this.setAnimation(requestAnimationFrame(tick));
    }

    pause() {
        cancelAnimationFrame(this.animation);
        this.setAnimation(0);
    }

    /** @param {number} animation the pending frame's id, or 0 when paused */
    setAnimation(animation) {
        if (!animation !== !this.animation) {
            const button = this.part("[data-action=play]");
            button.title = animation ? "Pause" : "Play";
            button.setAttribute("aria-label", button.title);
            this.part("[data-action=play] path").setAttribute("d", animation ? VIEWER_PAUSE : VIEWER_PLAY);
            this.part(".viewer-status").setAttribute("aria-live", animation ? "off" : "polite");
        }
        this.animation = animation;
    }

    /**
     * @param {number} wanted
     * @param {number} ms for the tiles to travel, if it is the next move
     */
    show(wanted, ms) {
        const {replay} = this, {game, first, last} = replay, {count} = Viewer;
        const move = Math.max(first, Math.min(last, wanted)), frame = replay.frame(move);
        const fault = move === game.length ? game.fault : undefined;
        const motion = ms && move === this.move + 1 ? {before: replay.frame(this.move), ms} : undefined;
        this.move = move;
        this.board.draw(frame, fault, motion);
        this.scrubber.value = String(move);
        this.say(".viewer-number", count(move));
        this.say(".viewer-score", count(frame.score));
        this.say(".viewer-largest", String(this.data.faces[Math.max(...frame.board)] || "–"));
        Viewer.showHint(this.part(".viewer-hint span"), frame.hint);
        this.say(".viewer-move", this.describe(frame, fault));
        this.showFault(fault);
        const across = 1000 * (move - first) / (last - first || 1);
        this.part(".viewer-curve line").setAttribute("transform", `translate(${across})`);
    }

    /**
     * @param {Frame} frame
     * @param {Fault} [fault]
     */
    describe(frame, fault) {
        const gain = frame.gain > 0 ? `, +${Viewer.count(frame.gain)}` : "";
        const place = (/** @type {number[]} */ [cell, tile]) =>
            `New ${this.board.face(tile)} on cell ${Board.cellName(cell)}`;
        if (fault && fault.slide)
            return `Slide ${SLIDES[fault.slide].name}: refused`;
        if (fault && fault.cell !== undefined)
            return `${place([fault.cell, fault.tile || 0])}: refused`;
        if (frame.kind === "X")
            return "This move cannot be read";
        if (frame.kind)
            return (frame.kind === "P" ? place(frame.changes[0]) : `Slide ${SLIDES[frame.kind].name}`) + gain;
        return this.move ? "The first board on this page" : "The empty board";
    }

    /**
     * @param {string} caption
     * @param {string} digits a board, as base-36 indices
     */
    figure(caption, digits) {
        const figure = document.createElement("figure");
        const board = new Board(figure.appendChild(document.createElement("div")), this.data);
        const tiles = Uint8Array.from(digits, digit => parseInt(digit, 36));
        tiles.forEach((tile, cell) =>
            tile ? board.addTile(cell, tile) : board.add("slot", "", board.place(cell)));
        board.element.setAttribute("aria-label", board.describe(tiles));
        figure.appendChild(document.createElement("figcaption")).textContent = caption;
        return figure;
    }

    /** @param {Fault} [fault] that of this move */
    showFault(fault) {
        const {game, last} = this.replay, ahead = game.fault && !fault && last === game.length;
        if (!ahead && document.activeElement === this.part(".viewer-to-fault"))
            this.root.focus({preventScroll: true});
        this.say(".viewer-to-fault", ahead ? `Go to the fault at move ${Viewer.count(last)}` : "");
        this.part(".viewer-fault").hidden = !fault;
        if (!fault)
            return;
        const place = fault.line ? `Line ${fault.line}, column ${fault.column}.` : `Byte ${fault.column}.`;
        this.say(".viewer-fault h2", `Fault: ${fault.kind}`);
        this.say(".viewer-fault p", `${fault.message.charAt(0).toUpperCase()}${fault.message.slice(1)}.`);
        this.part(".viewer-fault pre").hidden = !fault.excerpt;
        this.part(".viewer-boards").replaceChildren(...fault.expected && fault.next
            ? [this.figure("Expected, before the new tile", fault.expected),
                this.figure("In the log", fault.next)]
            : []);
        this.say(".viewer-fault pre span", fault.excerpt.slice(0, fault.at));
        this.say(".viewer-fault mark", `▸${fault.excerpt.substr(fault.at, 2)}`);
        this.say(".viewer-fault mark + span", fault.excerpt.slice(fault.at + 2));
        this.say(".viewer-fault .note", place + (fault.landing ? " It may land on the dashed cells." : ""));
    }

    drawCurve() {
        const {frames} = this.replay, steps = Math.min(frames.length - 1, 500) || 1;
        const scores = Array.from({length: steps + 1},
            (_, step) => frames[Math.round(step / steps * (frames.length - 1))].score);
        const top = Math.max(1, ...scores);
        const points = scores.map((score, step) => `${1000 * step / steps},${96 - 88 * score / top}`);
        /* The outline closes outside the picture, so only the curve shows. */
        this.part(".viewer-curve path").setAttribute("d", `M-20,110 L${points.join(" ")} h20 V110z`);
    }

    /**
     * Makes the page's main viewer take loose keys and follow links to "#game=N&move=M". Call it once.
     * @param {() => ?Viewer} main gives that viewer, which may change
     */
    static lead(main) {
        const follow = (/** @type {?string} */ hash) => {
            const link = /^#game=(\d+)(?:&move=(\d+))?$/.exec(hash || ""), viewer = main();
            if (link && viewer && viewer.open(Number(link[1]), link[2] ? Number(link[2]) : undefined)) {
                viewer.root.scrollIntoView({block: "nearest"});
                viewer.root.focus({preventScroll: true});
            }
        };
        addEventListener("hashchange", () => follow(location.hash));
        document.addEventListener("click", ({target}) => {
            const link = target instanceof Element && target.closest("a");
            /* A link to where the address already points changes no hash. */
            if (link && link.href === location.href)
                follow(link.hash);
        });
        document.addEventListener("keydown", event => {
            const viewer = main();
            if (viewer && event.target === document.body)
                viewer.press(event);
        });
        follow(location.hash);
    }
}

document.querySelectorAll("[data-viewer]").forEach((element, index) => {
    const data = element.querySelector("script");
    if (element instanceof HTMLElement && data) {
        const viewer = new Viewer(element, JSON.parse(data.text));
        if (index === 0)
            Viewer.lead(() => viewer);
    }
});
