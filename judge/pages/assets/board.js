/* Draws a frame of a game, and shows its tiles on their way there. */
/* global SLIDES */
/* exported Board */
"use strict";

/**
 * @typedef {object} BoardShape
 * @property {string} style "2048", "2584" or "threes"
 * @property {number} rows
 * @property {number} columns
 * @property {number[]} faces by tile index
 */

class Board {
    /**
     * @param {HTMLElement} element
     * @param {BoardShape} shape
     */
    constructor(element, shape) {
        this.element = element;
        this.shape = shape;
        /** @type {(HTMLElement | null)[]} by cell, as last drawn */
        this.tiles = [];
        element.className = `board game-${shape.style}`;
        element.setAttribute("role", "img");
        element.style.setProperty("--rows", String(shape.rows));
        element.style.setProperty("--columns", String(shape.columns));
    }

    /** @param {number} cell as the log writes it */
    static cellName(cell) {
        return cell.toString(16).toUpperCase();
    }

    /** @param {number} tile */
    face(tile) {
        return String(this.shape.faces[tile] || "?");
    }

    /** @param {number} cell */
    place(cell) {
        return {row: Math.floor(cell / this.shape.columns), column: cell % this.shape.columns};
    }

    /**
     * @param {string} classes
     * @param {string} text
     * @param {Record<string, number>} variables for board.css
     */
    add(classes, text, variables = {}) {
        const piece = this.element.appendChild(document.createElement("div"));
        piece.className = classes;
        piece.textContent = text;
        for (const [name, value] of Object.entries(variables))
            piece.style.setProperty(`--${name}`, String(value));
        return piece;
    }

    /**
     * @param {number} cell
     * @param {number} tile
     */
    addTile(cell, tile) {
        const face = this.face(tile);
        return this.add(`tile t${tile}`, face, {...this.place(cell), tile, digits: face.length});
    }

    /**
     * @param {Frame} frame
     * @param {Fault} [fault] to mark on it
     * @param {{before: Frame, ms: number}} [motion] to come from the frame before
     */
    draw(frame, fault, motion) {
        const {board} = frame, largest = Math.max(...board), landing = fault && fault.landing || 0;
        this.element.replaceChildren();
        board.forEach((_, cell) =>
            this.add(landing >> cell & 1 ? "slot allowed" : "slot", Board.cellName(cell), this.place(cell)));
        const tiles = this.tiles = Array.from(board, (tile, cell) => tile ? this.addTile(cell, tile) : null);
        tiles.forEach((piece, cell) => {
            if (piece && board[cell] === largest)
                piece.classList.add("largest");
            if (piece && frame.kind === "P" && frame.changes[0][0] === cell)
                piece.classList.add("fresh");
        });
        if (motion && !matchMedia("(prefers-reduced-motion: reduce)").matches)
            this.animate(frame, tiles, motion.before, motion.ms);
        if (fault && fault.cell !== undefined && fault.cell < board.length) {
            const piece = this.addTile(fault.cell, fault.tile || 0);
            piece.classList.add("refused");
            piece.classList.toggle("over", board[fault.cell] > 0);
        }
        const slide = SLIDES[fault && fault.slide || frame.kind];
        if (slide)
            this.add(`arrow ${slide.name}${fault && fault.slide ? " refused" : ""}`, slide.arrow);
        this.element.setAttribute("aria-label", this.describe(board));
    }

    /**
     * Makes the tile on that cell appear once the others have come to rest.
     * @param {number} cell
     * @param {number} ms that they travel
     */
    markNew(cell, ms) {
        const piece = this.tiles[cell];
        if (piece && !matchMedia("(prefers-reduced-motion: reduce)").matches)
            piece.animate({transform: ["scale(0)", "none"]}, {duration: ms, delay: ms, fill: "backwards"});
    }

    /** @param {Uint8Array} board */
    describe(board) {
        const {rows, columns} = this.shape;
        const faces = Array.from(board, tile => tile ? this.face(tile) : "empty");
        return Array.from({length: rows}, () => faces.splice(0, columns).join(" ")).join("; ");
    }

    /**
     * @param {Frame} frame
     * @param {(HTMLElement | null)[]} tiles by cell
     * @param {Frame} before
     * @param {number} duration
     */
    animate(frame, tiles, before, duration) {
        const timing = {duration, easing: "ease-out"};
        for (const [from, to] of frame.changes) {
            const piece = tiles[frame.kind === "P" ? from : to];
            if (piece && frame.kind === "P") {
                piece.animate({transform: ["scale(0.3)", "none"]}, timing);
            } else if (piece) {
                const start = this.place(from), end = this.place(to);
                const shift = `translate(calc(${start.column - end.column} * var(--pitch)), ` +
                    `calc(${start.row - end.row} * var(--pitch)))`;
                const merges = before.board[from] !== frame.board[to];
                const traveller = merges ? this.addTile(to, before.board[from]) : piece;
                const trip = traveller.animate({transform: [shift, "none"]}, timing);
                if (merges) {
                    trip.onfinish = () => traveller.remove();
                    piece.animate({transform: ["scale(1.14)", "none"]}, {...timing, delay: duration});
                }
            }
        }
    }
}
