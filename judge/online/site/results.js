/* A result: what went wrong if anything did, the rubric line by line, and what was measured. */
/* global h, ui, format */
/* exported results */
"use strict";

const results = {
    /**
     * @param {ApiResult} result
     * @param {string} replay the link to its games, or ""
     */
    view(result, replay) {
        const accepted = result.verdict === "AC", measured = results.measured(result);
        return [
            accepted ? results.figures(result) : results.fault(result, replay),
            result.warnings.map(text => ui.callout("warn", "Warning", text)),
            result.unofficial.map(text => ui.callout("warn", "Unofficial", text)),
            h("div", "columns",
                result.verdict !== "JE" && ui.card("Rubric", results.rubric(result),
                    accepted ? ui.note(result.message) :
                        ui.note("Only an accepted submission earns points.")),
                measured.childElementCount > 0 && ui.card("The run", measured)),
            (result.summary || (accepted && result.details)) && ui.panel("Summary",
                accepted && replay && h("a", {class: "button", href: replay}, "Charts and replays"),
                accepted && result.details && ui.output(result.details),
                result.summary && ui.output(result.summary)),
        ];
    },

    /** @param {ApiResult} result */
    figures({grade, full_marks: full, metrics}) {
        const shown = (/** @type {string} */ key, digits = 0, unit = "") =>
            key in metrics && format.measure(metrics[key], digits) + unit;
        return h("section", {class: "card", "aria-label": "In short"}, ui.facts([
            ["Grade", format.outOf(grade, full)], ["Mean score", shown("mean_score", 1)],
            ["Largest tile", shown("max_tile")], ["Win rate", shown("win_rate", 1, "%")],
            ["Solved", shown("solved_percent", 1, "%")], ["Rank", shown("rank")],
            ["Moves a second", shown("moves_per_second")],
        ], "figures"));
    },

    /**
     * @param {ApiResult} result
     * @param {string} replay
     */
    fault({verdict, message, details, findings}, replay) {
        const diagnosis = findings && findings.validation && findings.validation.diagnosis;
        return ui.callout(verdict === "JE" ? "warn" : "bad", format.verdicts[verdict], message,
            verdict === "JE" && h("p", "", "This submission has no grade yet, and uses none of the quota."),
            diagnosis && !String(message).includes(diagnosis) &&
                h("p", "", h("b", "", "Diagnosis: "), diagnosis),
            replay && h("p", "",
                h("a", {href: replay}, verdict === "WA" ? "See it on the board" : "See its games")),
            details && ui.output(details));
    },

    /** @param {ApiResult} result */
    rubric(result) {
        /** @type {(name: string, remark: Content, share: ?number, points: Content) => HTMLElement} */
        const line = (name, remark, share, points) => h("tr", "",
            h("th", {scope: "row"}, name, remark && h("span", "note", remark)),
            h("td", "", share !== null && ui.meter(share)), h("td", "number", points));
        const loss = (/** @type {?number} */ points) => h("span", "bad", `−${format.grade(points)}`);
        const unmeasured = (/** @type {ApiMark} */ mark) =>
            mark.unmeasured && `${mark.unmeasured} was not measured`;
        return h("table", "list rubric",
            h("tbody", "",
                result.criteria.map(mark => line(mark.name, unmeasured(mark) || (mark.bonus && "Bonus"),
                    mark.max ? (mark.points || 0) / mark.max : null,
                    format.outOf(mark.points, mark.max || null))),
                result.over_cap > 0 && line("Over the cap", "", null, loss(result.over_cap)),
                result.penalties.map(mark =>
                    line(mark.name, `Penalty of ${format.grade(mark.percent)}%`, null, loss(mark.points))),
                result.unmeasured_penalties.map(mark =>
                    line(mark.name, unmeasured(mark), null, "Not applied"))),
            h("tfoot", "", line("Grade", "", null, format.outOf(result.grade, result.full_marks))));
    },

    /** @param {ApiResult} result */
    measured({metrics, language, command, seed}) {
        const shown = (/** @type {string} */ key, digits = 0, unit = "") =>
            metrics[key] > 0 && format.number(metrics[key], digits) + unit;
        return ui.facts([
            ["Language", language], ["Command", command && h("code", "", command)], ["Games", shown("games")],
            ["Median score", shown("median_score", 1)], ["Best score", shown("max_score")],
            ["CPU time", shown("cpu_seconds", 3, " s")], ["Memory", shown("peak_memory_mb", 1, " MB")],
            ["Least speed", shown("speed_limit", 0, " moves/s")], ["Days late", shown("days_late", 3)],
            ["Seed", seed],
        ]);
    },
};
