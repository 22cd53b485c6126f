/* Makes elements. A string given to any of these becomes text, and never markup. */
/* exported h, dom */
"use strict";

/**
 * False, null, undefined and "" add nothing, so `condition && part` works.
 * @typedef {Node | string | number | false | null | undefined} Leaf
 * @typedef {Leaf | {readonly length: number, readonly [index: number]: Content}} Content
 * @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Traits
 */

/**
 * h("a", {href: "#/", onclick: ...}, "Home"). An attribute that is false, null or undefined is left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Traits | string} [traits] attributes and listeners, or only the classes
 * @param {Content[]} content
 */
function h(tag, traits = {}, ...content) {
    const element = document.createElement(tag);
    dom.set(element, typeof traits === "string" ? {class: traits || null} : traits);
    element.append(...dom.nodes(content));
    return element;
}

const dom = {
    made: 0,

    /** An id that no other element has. */
    id() {
        return `part-${++dom.made}`;
    },

    /**
     * @param {Element} element
     * @param {Traits} traits
     */
    set(element, traits) {
        for (const [name, value] of Object.entries(traits)) {
            if (typeof value === "function")
                element.addEventListener(name.slice("on".length), value);
            else if (value === false || value === null || value === undefined)
                element.removeAttribute(name);
            else
                element.setAttribute(name, value === true ? "" : String(value));
        }
    },

    /** @param {Content[]} content */
    nodes(content) {
        return /** @type {unknown[]} */ (content).flat(Infinity)
            .filter(leaf => leaf || leaf === 0).map(leaf => leaf instanceof Node ? leaf : String(leaf));
    },

    /**
     * @param {string} tag
     * @param {Traits} traits
     * @param {Content[]} content
     */
    svg(tag, traits, ...content) {
        const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
        dom.set(element, traits);
        element.append(...dom.nodes(content));
        return element;
    },

    /**
     * Replaces what an element holds. If the focus was inside, it goes to the control that takes that one's
     * place, so that a list can be redrawn under someone who is using the keyboard.
     * @param {Element} parent
     * @param {Content[]} content
     */
    fill(parent, ...content) {
        const mark = (/** @type {Element} */ control) => control.getAttribute("data-key") ||
            `${control.getAttribute("href")} ${control.getAttribute("aria-label") || control.textContent}`;
        const focused = document.activeElement, inside = focused !== parent && parent.contains(focused);
        parent.replaceChildren(...dom.nodes(content));
        if (!focused || !inside)
            return;
        const heir = [...parent.querySelectorAll(focused.tagName)].find(one => mark(one) === mark(focused)) ||
            parent.closest("[tabindex]");
        if (heir instanceof HTMLElement)
            heir.focus({preventScroll: true});
    },

    /**
     * Sets text only if it differs, so that a live region speaks once for each change.
     * @param {Element} element
     * @param {string} text
     */
    say(element, text) {
        if (element.textContent !== text)
            element.textContent = text;
    },

    /**
     * Markup that the server wrote with its escaping writers, such as a statement, a result or charts.
     * @param {string} markup
     */
    fromServer(markup) {
        const template = h("template");
        template.innerHTML = markup;
        return template.content;
    },

    /**
     * Gives the user a file that was made in the page.
     * @param {string} name
     * @param {Blob} blob
     */
    save(name, blob) {
        const href = URL.createObjectURL(blob);
        h("a", {href, download: name}).click();
        setTimeout(() => URL.revokeObjectURL(href), 60000);
    },
};
