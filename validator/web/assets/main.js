/* Starts the page: its two tabs, and a log dropped anywhere on it. */
/* global CheckPanel, Engine, PlayPanel, pagePart, showFailure */
"use strict";

/** @type {{module: string, rules: string[]}} */
const pageData = JSON.parse(pagePart("#about script").text);
const pageEngine = new Engine(pageData.module);
const playPanel = new PlayPanel(pageEngine, pageData.rules);
const checkPanel = new CheckPanel(pageEngine, pageData.rules, (log, game, move) => {
    showTab("play");
    scrollTo(0, 0);
    playPanel.takeOver(log, game, move);
});

/** @param {"check" | "play"} shown */
function showTab(shown) {
    showFailure("");
    for (const name of ["check", "play"]) {
        pagePart(`#${name}`).hidden = name !== shown;
        pagePart(`#tab-${name}`).setAttribute("aria-pressed", String(name === shown));
    }
}

pagePart("#tab-check").addEventListener("click", () => showTab("check"));
pagePart("#tab-play").addEventListener("click", () => {
    showTab("play");
    if (!playPanel.rules)
        playPanel.start();
});

addEventListener("dragover", event => {
    event.preventDefault();
    document.body.classList.add("dragging");
});
addEventListener("dragleave", () => document.body.classList.remove("dragging"));
addEventListener("drop", event => {
    event.preventDefault();
    document.body.classList.remove("dragging");
    const files = event.dataTransfer ? event.dataTransfer.files : [];
    showTab("check");
    if (files.length === 1)
        checkPanel.open(files[0]);
    else
        showFailure("Drop one log file at a time.");
});
