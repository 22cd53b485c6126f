/*
 * Turns the address's fragment, "#/path?query", into a page. A page is a function that fetches what it needs
 * and returns its content, so the last page stays in view until the next is whole.
 */
/* global h, dom, ui, ApiError, uploads */
/* exported Router, link */
"use strict";

/** @typedef {(visit: Visit) => Content | Promise<Content>} PageMaker */

/**
 * link`/courses/${name}` is a fragment for an href, with each value escaped.
 * @param {TemplateStringsArray} parts
 * @param {(string | number)[]} values
 */
function link(parts, ...values) {
    return `#${String.raw(parts, ...values.map(encodeURIComponent))}`;
}

/** One showing of a page, from when it is asked for until another is. */
class Visit {
    /**
     * @param {Router} router
     * @param {string} fragment
     */
    constructor(router, fragment) {
        const [path, query] = fragment.replace(/^#/, "").split(/\?(.*)/);
        this.router = router;
        this.path = path || "/";
        this.query = new URLSearchParams(query);
        /** @type {Record<string, string>} the path's named parts */
        this.names = {};
        this.current = true;
    }

    /**
     * The link to this page with a changed query. An empty value takes its key out.
     * @param {Record<string, string | number>} changes
     */
    varied(changes) {
        const query = new URLSearchParams(this.query);
        for (const [key, value] of Object.entries(changes))
            value ? query.set(key, String(value)) : query.delete(key);
        return `#${this.path}${query.toString() && `?${query}`}`;
    }

    /** Draws the page again, where the user is in it. */
    reload() {
        return this.current ? this.router.show(true) : Promise.resolve();
    }

    /**
     * Calls `step` while this page is in view, until it returns false. It outlasts a restart of the server.
     * @param {number} ms between calls
     * @param {() => Promise<boolean>} step
     */
    async poll(ms, step) {
        for (let going = true, failures = 0; going;) {
            await new Promise(wake => setTimeout(wake, Math.min(ms * 2 ** failures, 15000)));
            if (!this.current)
                return;
            if (document.hidden)
                continue;
            try {
                going = await step();
                failures = 0;
            } catch (error) {
                if (!(error instanceof ApiError && error.passing))
                    return this.reload();
                failures++;
            }
            if (this.current)
                dom.say(this.router.outage, failures ? "The judge does not answer. Still trying…" : "");
        }
    }
}

class Router {
    /**
     * @param {Record<string, PageMaker>} pages by path, in which ":name" stands for any one part
     * @param {(visit: Visit, page: PageMaker) => Promise<Content>} frame runs a page, or one in its place
     */
    constructor(pages, frame) {
        this.pages = Object.entries(pages);
        this.frame = frame;
        this.main = /** @type {HTMLElement} */ (document.querySelector("main"));
        this.main.tabIndex = -1;
        this.outage = h("p", {class: "outage", role: "status"});
        this.main.before(this.outage);
        /** @type {?Visit} */
        this.visit = null;
        addEventListener("hashchange", () => this.show());
    }

    /** @param {Visit} visit whose names it sets */
    find(visit) {
        const parts = visit.path.split("/");
        for (const [path, page] of this.pages) {
            const pattern = path.split("/");
            const fits = pattern.length === parts.length &&
                pattern.every((part, i) => part.startsWith(":") ? parts[i] : part === parts[i]);
            if (!fits)
                continue;
            try {
                pattern.forEach((part, i) => visit.names[part.slice(1)] = decodeURIComponent(parts[i]));
            } catch (error) {
                break; /* a stray % */
            }
            return page;
        }
        return () => ui.failure(new ApiError(404, "There is no page at this address."), visit);
    }

    async show(again = false) {
        const last = this.visit, visit = this.visit = new Visit(this, location.hash);
        if (last)
            last.current = false;
        this.main.setAttribute("aria-busy", "true");
        const content = await this.frame(visit, this.find(visit)).catch(error => ui.failure(error, visit));
        if (!visit.current)
            return;
        const moved = !again && !(last && last.path === visit.path);
        if (moved)
            for (const dialog of document.querySelectorAll("dialog"))
                if (!uploads.within(dialog).length) /* closing it would stop its upload */
                    dialog.close();
        dom.say(this.outage, "");
        dom.fill(this.main, content);
        this.main.removeAttribute("aria-busy");
        const heading = this.main.querySelector("h1"), tab = this.main.querySelector("[aria-current=page]");
        document.title = [tab, heading].flatMap(part => part ? [part.textContent] : []).concat("tilejudge")
            .join(" · ");
        if (tab instanceof HTMLElement && tab.parentElement)
            tab.parentElement.scrollLeft = tab.offsetLeft + (tab.offsetWidth - innerWidth) / 2;
        const first = this.main.querySelector("[autofocus]") || (moved && last && heading);
        if (first instanceof HTMLElement)
            first.focus({preventScroll: true});
        if (moved)
            scrollTo(0, 0);
    }
}
