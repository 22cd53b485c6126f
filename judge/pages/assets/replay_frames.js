/* Unpacks a game that replay_frames.c packed. The engine computed every board, so no rule is here. */
/* exported ReplayFrames, SLIDES */
"use strict";

/**
 * @typedef {object} Fault
 * @property {string} kind
 * @property {string} message
 * @property {number} line 0 in a binary log, where `column` is a byte offset
 * @property {number} column
 * @property {string} excerpt the log around the move
 * @property {number} at where the move starts in the excerpt
 * @property {string} [slide] the refused slide's letter
 * @property {string} [expected] for the kind "board": what that slide gives, as base-36 indices
 * @property {string} [next] and the board that the log has
 * @property {number} [cell] the refused placement's
 * @property {number} [tile]
 * @property {number} [landing] where it could have landed, bit c for cell c
 */

/**
 * `moves` follow `start`, with a space between them. Digits are base 36, and ":N" adds N to the score.
 *
 *     U, R, D or L   a slide, then for each tile that moves: its cell, its new cell, and what that now holds
 *     P              a placement, then its cell, its tile and the next hint (0 for none, 4 for a bonus tile)
 *     X              the refused move, which changes nothing
 *
 * @typedef {object} Game
 * @property {number} number
 * @property {string} names
 * @property {?string} note
 * @property {number} length in moves, of which `moves` may hold only a part
 * @property {number} score
 * @property {Fault} [fault] at the last move
 * @property {{move: number, board: string, score: number, hint: number}} start
 * @property {string} moves
 */

/**
 * @typedef {object} Frame
 * @property {string} kind the letter of the move that led here; "" at the start
 * @property {number[][]} changes that move's digits, in threes
 * @property {Uint8Array} board
 * @property {number} score
 * @property {number} gain
 * @property {number} hint
 */

/** @type {Record<string, {name: string, arrow: string}>} */
const SLIDES = {
    U: {name: "up", arrow: "↑"},
    R: {name: "right", arrow: "→"},
    D: {name: "down", arrow: "↓"},
    L: {name: "left", arrow: "←"},
};

class ReplayFrames {
    /** @param {Game} game */
    constructor(game) {
        const {move, score, hint} = game.start;
        const board = Uint8Array.from(ReplayFrames.digits(game.start.board));
        this.game = game;
        this.first = move;
        /** @type {Frame[]} */
        this.frames = [{kind: "", changes: [], board, score, gain: 0, hint}];
        for (const word of game.moves.match(/\S+/g) || [])
            this.frames.push(ReplayFrames.follow(this.frames[this.frames.length - 1], word));
        this.last = this.first + this.frames.length - 1;
    }

    /** @param {string} text */
    static digits(text) {
        return Array.from(text, digit => parseInt(digit, 36));
    }

    /**
     * @param {Frame} before
     * @param {string} word
     * @returns {Frame}
     */
    static follow(before, word) {
        const [code, gained] = word.split(":");
        const kind = code[0], gain = Number(gained || 0), board = before.board.slice();
        const changes = (code.slice(1).match(/.../g) || []).map(ReplayFrames.digits);
        let hint = before.hint;
        if (kind === "P") {
            board[changes[0][0]] = changes[0][1];
            hint = changes[0][2];
        } else {
            for (const [from] of changes)
                board[from] = 0;
            for (const [, to, tile] of changes)
                board[to] = tile;
        }
        return {kind, changes, board, score: before.score + gain, gain, hint};
    }

    /** @param {number} move from `first` to `last` */
    frame(move) {
        return this.frames[move - this.first];
    }
}
