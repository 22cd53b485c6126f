/* The small parts that pages are made of. site.css and page.css have their classes. */
/* global h, dom, ApiError */
/* exported ui */
"use strict";

/** @typedef {"good" | "bad" | "warn" | "busy" | "plain"} Tone */

const ui = {
    notices: h("div", {class: "notices", role: "status"}),

    /**
     * The top of a page.
     * @param {string} title
     * @param {{up?: [string, string], badge?: Content, about?: Content, actions?: Content}} parts
     *     `up` is the text and the link of the page above
     */
    heading(title, {up, badge, about, actions} = {}) {
        return h("header", "", up && h("p", "up", h("a", {href: up[1]}, up[0])),
            h("h1", {tabindex: -1}, title), badge, actions && h("div", "actions", actions),
            about && h("p", "", about));
    },

    /**
     * @param {string} title
     * @param {Content[]} content
     */
    card(title, ...content) {
        return ui.panel(title, null, ...content);
    },

    /**
     * A card with buttons beside its title.
     * @param {string} title
     * @param {Content} actions
     * @param {Content[]} content
     */
    panel(title, actions, ...content) {
        return h("section", {class: "card stack", "aria-label": title},
            h("div", "card-top", h("h2", "", title), actions && h("div", "actions", actions)), ...content);
    },

    /**
     * @param {string} label
     * @param {[string, string][]} tabs the text and the link of each
     */
    tabs(label, tabs) {
        const here = location.hash.split("?")[0];
        return h("nav", {class: "tabs", "aria-label": label},
            tabs.map(([text, href]) => h("a", {href, "aria-current": href === here && "page"}, text)));
    },

    /**
     * @param {Tone} tone
     * @param {string} text
     */
    badge(tone, text) {
        return h("span", `badge ${tone}`, text);
    },

    /**
     * @param {Tone} tone
     * @param {string} title
     * @param {Content} text
     * @param {Content[]} more
     */
    callout(tone, title, text, ...more) {
        return h("section", `callout ${tone}`, h("h2", "", title), text && h("p", "", text), ...more);
    },

    /** @param {Content[]} content */
    note(...content) {
        return h("p", "note", ...content);
    },

    /**
     * In place of a list with nothing in it.
     * @param {Content[]} content
     */
    empty(...content) {
        return h("p", "empty", ...content);
    },

    /**
     * Names and values. A pair with no value is left out.
     * @param {[string, Content][]} pairs
     * @param {"facts" | "figures"} look
     */
    facts(pairs, look = "facts") {
        return h("dl", look, pairs.filter(([, value]) => dom.nodes([value]).length)
            .map(([name, value]) => h("div", "", h("dt", "", name), h("dd", "", value))));
    },

    /**
     * Lines from a program. It can be scrolled by keyboard.
     * @param {string} text
     */
    output(text) {
        return h("pre", {class: "output", tabindex: 0}, text);
    },

    /**
     * A bar beside a number that says the same.
     * @param {number} share from 0 to 1
     */
    meter(share) {
        return dom.svg("svg", {class: "meter", "aria-hidden": "true"},
            dom.svg("rect",
                {width: `${100 * Math.max(0, Math.min(1, share || 0))}%`, height: "100%", rx: 3}));
    },

    /**
     * A button that ignores presses while its work runs, and says so if the work fails.
     * @param {string} text
     * @param {() => unknown} work
     * @param {Traits} [traits]
     */
    button(text, work, traits = {}) {
        const button = h("button", {type: "button", ...traits}, text);
        button.addEventListener("click", () => ui.whileBusy(button, work, words => ui.notify(words, "bad")));
        return button;
    },

    /**
     * A small button in a row of a table.
     * @param {string} text
     * @param {string} subject what the row is, for those who cannot see it
     * @param {() => unknown} work
     */
    rowButton(text, subject, work) {
        return ui.button(text, work, {class: "small", "aria-label": `${text}: ${subject}`});
    },

    /**
     * The button is marked, not disabled, since that would take the focus from it.
     * @param {HTMLElement} button
     * @param {() => unknown} work
     * @param {(words: string) => void} complain
     */
    async whileBusy(button, work, complain) {
        if (button.hasAttribute("aria-disabled"))
            return;
        button.setAttribute("aria-disabled", "true");
        try {
            await work();
        } catch (error) {
            complain(ui.explain(error));
        } finally {
            button.removeAttribute("aria-disabled");
        }
    },

    /**
     * @param {string} text
     * @param {string} href
     * @param {string} [name] to save it under, if the server gives none
     */
    download(text, href, name = "") {
        return h("a", {class: "button", href, download: name}, text);
    },

    /**
     * Links through a list that the server gives a page at a time, newest first.
     * @param {Visit} visit
     * @param {?number} next
     */
    pager(visit, next) {
        const later = visit.query.has("before");
        const to = (/** @type {string} */ text, /** @type {number} */ before) =>
            h("a", {class: "button", href: visit.varied({before}), onclick: () => scrollTo(0, 0)}, text);
        return (later || next) && h("div", "actions", later && to("Newest", 0), next && to("Older", next));
    },

    /**
     * A card that follows work on the server, and draws the page again when it is over.
     * @template State
     * @param {Visit} visit
     * @param {State} first
     * @param {() => Promise<State>} load
     * @param {(state: State) => {text: string, fraction: ?number} | false} read false once it is over
     * @param {string} remark
     * @param {(state: State) => string} [ending] what to announce then
     */
    progress(visit, first, load, read, remark, ending = () => "It has finished.") {
        const status = h("p", {class: "lead", role: "status"}),
            bar = h("progress", {"aria-label": "Progress"});
        const show = (/** @type {State} */ state) => {
            const now = read(state);
            if (now) {
                dom.say(status, now.text);
                dom.set(bar, {value: now.fraction || null});
            }
            return now;
        };
        show(first);
        visit.poll(1000, async () => {
            const state = await load();
            if (show(state))
                return true;
            if (visit.current)
                await visit.reload().then(() => ui.notify(ending(state), "plain"));
            return false;
        });
        return h("div", "card stack waiting", status, bar, ui.note(remark));
    },

    /**
     * Text to copy, such as a token or a command.
     * @param {string} label
     * @param {string} text
     */
    copyable(label, text) {
        const code = h("code", "", text);
        const copy = async () => {
            /* The clipboard is there only on loopback and under TLS. */
            /** @type {Selection} */ (getSelection()).selectAllChildren(code);
            await (navigator.clipboard ? navigator.clipboard.writeText(text) : document.execCommand("copy"));
            ui.notify("Copied.");
        };
        return h("div", "copyable", code, ui.rowButton("Copy", label, copy));
    },

    /**
     * A passing message. A bad one stays until it is dismissed, or another comes.
     * @param {string} text
     * @param {Tone} tone
     */
    notify(text, tone = "good") {
        const dismiss = ui.button("Dismiss", () => ui.notices.replaceChildren(), {class: "small"});
        const notice = h("div", `callout ${tone}`, h("p", "", text), tone === "bad" && dismiss);
        ui.notices.replaceChildren(notice);
        if (tone !== "bad")
            setTimeout(() => notice.remove(), 5000);
    },

    /** @param {unknown} error */
    explain(error) {
        if (error instanceof ApiError)
            return error.message;
        console.error(error);
        return `This page has a fault: ${error}`;
    },

    /**
     * In place of a page that cannot be shown.
     * @param {unknown} error
     * @param {Visit} visit
     */
    failure(error, visit) {
        const status = error instanceof ApiError ? error.status : 0;
        const title = status === 404 ? "Not found" : status === 403 ? "Not allowed" : "Something went wrong";
        return h("div", "card stack narrow", h("h1", {tabindex: -1}, title),
            h("p", {role: "alert"}, ui.explain(error)),
            h("div", "actions", h("a", {class: "button", href: "#/"}, "Home"),
                ui.button("Try again", () => visit.reload())));
    },
};
