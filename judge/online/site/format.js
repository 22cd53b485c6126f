/* Numbers, times and verdicts, as every page words them. */
/* global h, ui, session */
/* exported format */
"use strict";

/** @type {Record<string, string>} */
const VERDICT_WORDS = {
    AC: "Accepted", WA: "Wrong answer", CE: "Build failed", RTE: "Crashed", TLE: "Out of time",
    MLE: "Out of memory", OLE: "Too much output", SV: "Forbidden call", JE: "Judge error",
};

/**
 * The states of problems, versions, jobs, rejudges and tournaments.
 * @type {Record<string, Tone>}
 */
const STATE_TONES = {
    open: "good", late: "warn", upcoming: "busy", queued: "busy", running: "busy", checking: "busy",
    applying: "busy", ready: "warn", failed: "bad", live: "good", applied: "good", published: "good",
};

const format = {
    verdicts: VERDICT_WORDS,
    zone: Intl.DateTimeFormat().resolvedOptions().timeZone,

    /** @param {?number} [number] */
    number(number, digits = 0) {
        return typeof number === "number" ?
            number.toLocaleString("en-US", {maximumFractionDigits: digits}) : "–";
    },

    /**
     * Cut and not rounded, as in a result's message: a run that missed a threshold never seems to reach it.
     * @param {?number} number
     */
    measure(number, digits = 0) {
        return format.number(number && Math.floor(number * 10 ** digits + 1e-6) / 10 ** digits, digits);
    },

    /** @param {?number} [grade] */
    grade(grade) {
        return format.number(grade, 2);
    },

    /**
     * @param {?number} grade
     * @param {?number} full
     */
    outOf(grade, full) {
        return [format.grade(grade), typeof full === "number" && h("small", "", ` / ${format.grade(full)}`)];
    },

    /**
     * @param {number} count
     * @param {string} noun
     */
    count(count, noun) {
        return `${format.number(count)} ${noun}${count === 1 ? "" : "s"}`;
    },

    /**
     * In powers of 1,024, as the limits are.
     * @param {number} bytes
     */
    size(bytes) {
        const power = Math.min(Math.floor(Math.log2(bytes || 1) / 10), 3);
        return power ? `${format.number(bytes / 1024 ** power, 1)} ${"kMG"[power - 1]}B` :
            format.count(bytes, "byte");
    },

    /**
     * "mean_score" is "Mean score".
     * @param {string} name
     */
    name(name) {
        return name.charAt(0).toUpperCase() + name.slice(1).replace(/[_-]/g, " ");
    },

    /** @param {string} text */
    sentence(text) {
        const begun = text.replace(/^[a-z]+(?= )/, format.name);
        return /[.?!]$/.test(text) || text.includes("\n") ? begun : `${begun}.`;
    },

    /**
     * In the browser's time zone, which the tip names.
     * @param {?string} time
     */
    time(time) {
        if (!time)
            return null;
        const date = new Date(time);
        const year = date.getFullYear() === new Date(session.now()).getFullYear() ? undefined : "numeric";
        const title = date.toLocaleString("en-GB", {timeZoneName: "short"});
        return h("time", {datetime: time, title}, date.toLocaleString("en-GB",
            {year, month: "short", day: "numeric", hour: "2-digit", minute: "2-digit"}));
    },

    /**
     * "in 3 days", by the server's clock. It never promises more time than there is.
     * @param {string} time
     */
    relative(time) {
        const minutes = (Date.parse(time) - session.now()) / 60000, span = Math.abs(minutes);
        const words = span < 1 ? "under a minute" : span < 120 ? format.count(Math.floor(span), "minute") :
            span < 2880 ? format.count(Math.floor(span / 60), "hour") :
                format.count(Math.floor(span / 1440), "day");
        return minutes < 0 ? `${words} ago` : `in ${words}`;
    },

    /** @param {?string} verdict */
    verdict(verdict) {
        const tone = verdict === "AC" ? "good" : verdict === "JE" ? "warn" : "bad";
        return verdict && h("span", {class: `badge ${tone}`, title: verdict}, VERDICT_WORDS[verdict]);
    },

    /** @param {string} state */
    state(state) {
        return ui.badge(STATE_TONES[state] || "plain", format.name(state));
    },

    /** @param {ApiProgress} progress */
    progress({step, fraction}) {
        return [step && format.name(step),
            fraction && `${Math.floor(100 * fraction)}%`].filter(Boolean).join(", ");
    },
};
