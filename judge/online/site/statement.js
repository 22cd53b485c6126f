/* A problem's statement, with its images, attachments and formulas. KaTeX is loaded only for a formula. */
/* global h, dom, ui, api, katex */
/* exported statement */
/// <reference path="katex.d.ts" />
"use strict";

const ATTACHMENTS = "attachments/";

const statement = {
    /** @type {?Promise<unknown>} */
    katexLoaded: null,

    /**
     * @param {string} route of the problem
     * @param {string} markup
     */
    article(route, markup) {
        /* The addresses change before the images are in the page, which is when they load. */
        const content = dom.fromServer(markup);
        for (const name of ["src", "href"]) {
            for (const element of content.querySelectorAll(`[${name}^="${ATTACHMENTS}"]`)) {
                const path = decodeURIComponent(element.getAttribute(name) || "");
                element.setAttribute(name, api.url(`${route}/attachment`, {path}));
            }
        }
        const article = h("article", {class: "card statement", "aria-label": "Statement"}, content);
        /* The page already has the title. */
        if (article.firstElementChild && article.firstElementChild.tagName === "H1")
            article.firstElementChild.remove();
        for (const table of article.querySelectorAll("table")) {
            const frame = h("div", "scroll");
            table.replaceWith(frame);
            frame.append(table);
        }
        if (article.querySelector(".math"))
            statement.typeset(article);
        return article;
    },

    /**
     * @param {string} route of the problem
     * @param {string[]} paths
     */
    attachments(route, paths) {
        return paths.length > 0 && ui.card("Attachments", h("ul", "attachments", paths.map(path => h("li", "",
            h("a", {href: api.url(`${route}/attachment`, {path})}, path.slice(ATTACHMENTS.length))))));
    },

    loadKatex() {
        const parts = [h("link", {rel: "stylesheet", href: "/assets/katex.min.css"}),
            h("script", {src: "/assets/katex.min.js"})];
        document.head.append(...parts);
        return Promise.all(
            parts.map(part => new Promise((onload, onerror) => dom.set(part, {onload, onerror}))));
    },

    /**
     * KaTeX gives a few parts, such as the arrow of \vec, a style attribute. The site's policy forbids that
     * attribute, so while `draw` runs the same style is set as a property.
     * @param {() => void} draw
     */
    withStyleProperties(draw) {
        const {setAttribute} = Element.prototype;
        /** @type {(this: HTMLElement, name: string, value: string) => void} */
        Element.prototype.setAttribute = function (name, value) {
            if (name === "style")
                this.style.cssText = value;
            else
                setAttribute.call(this, name, value);
        };
        try {
            draw();
        } finally {
            Element.prototype.setAttribute = setAttribute;
        }
    },

    /**
     * A formula that cannot be drawn stays as its TeX.
     * @param {HTMLElement} article
     */
    async typeset(article) {
        try {
            await (statement.katexLoaded = statement.katexLoaded || statement.loadKatex());
        } catch (failure) {
            article.prepend(h("p", "note warn", "The formulas are shown as TeX, because KaTeX did not " +
                "load. Load the page again. If that does not help, the server lacks libjs-katex."));
            return;
        }
        const options = {macros: {}, globalGroup: true, strict: false};
        for (const formula of article.querySelectorAll(".math")) {
            const tex = formula.textContent || "", displayMode = formula.classList.contains("display");
            try {
                statement.withStyleProperties(() => katex.render(tex, formula, {...options, displayMode}));
            } catch (error) {
                dom.fill(formula, h("code", {class: "bad", title: String(error)}, tex));
            }
        }
    },
};
