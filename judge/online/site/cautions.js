/* What staff should know of a grade before they publish it. */
/* global h, ui, link */
/* exported cautions */
"use strict";

const cautions = {
    /** @type {{flag: keyof ApiCautions, word: string, text: string}[]} */
    all: [
        {flag: "unloaded_weights", word: "Weights not loaded",
            text: "These programs opened none of their large data files, so the grades may be those of " +
                "untrained players. The problem's Overrides can give a program its arguments."},
        {flag: "unproven", word: "Unproven",
            text: "These games did not follow the secret seed, and could have been made in advance."},
    ],

    /** @param {ApiCautions} row a submission or a grade */
    badges(row) {
        return cautions.all.filter(({flag}) => row[flag]).map(({word}) => [" ", ui.badge("warn", word)]);
    },

    /**
     * For each caution, links to the counted submissions that have it.
     * @param {ApiGradebook} book
     * @param {string} [only] a problem's name
     */
    lists({problems, students}, only) {
        return cautions.all.map(({flag, word, text}) => {
            const lines = problems.map(({name}, i) => {
                const links = students.filter(student => student.grades[i][flag]).map((one, n) =>
                    [n > 0 && ", ",
                        h("a", {href: link`/submissions/${one.grades[i].submission || 0}`}, one.name)]);
                return links.length > 0 && (only || name) === name && h("p", "", !only && `${name}: `, links);
            }).filter(Boolean);
            return lines.length > 0 && ui.callout("warn", word, text, lines);
        });
    },
};
