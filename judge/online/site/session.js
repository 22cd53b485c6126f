/* Who is logged in, the login form, and the bar at the top of every page. */
/* global h, dom, ui, forms, api, ApiError, uploads */
/* exported session */
"use strict";

const session = {
    /** @type {?ApiMe} */
    me: null,
    /** Whose work this tab holds. It stays when their session ends, until they log out or another logs in. */
    owner: "",
    /** The server's clock less the browser's, in milliseconds. */
    skew: 0,
    /** Whether the web server can log users in with their school's accounts. */
    signOn: false,
    /** Whether the server has the validator as one page, to download. */
    offlinePage: false,
    bar: h("nav", {"aria-label": "Site"}),

    now() {
        return Date.now() + session.skew;
    },

    /** For a page, which runs only once someone is logged in. */
    user() {
        return /** @type {ApiMe} */ (session.me);
    },

    /** @param {string} name */
    course(name) {
        const course = session.user().courses.find(one => one.name === name);
        if (!course)
            throw new ApiError(404, `You are not in a course named "${name}".`);
        return {...course, staff: course.role !== "student", teaches: /instructor|admin/.test(course.role)};
    },

    /**
     * One user's upload must not go on under another's name.
     * @param {?ApiMe} me
     */
    become(me) {
        if (me && me.name !== session.owner) {
            uploads.stop(uploads.within());
            session.owner = me.name;
        }
        session.me = me;
    },

    /** Drops what this tab holds for its user, such as an edit that was not sent. */
    forget() {
        session.owner = "";
        sessionStorage.clear();
    },

    async refresh() {
        const {me, now, sign_on: signOn, offline_page: offlinePage} = await api.get("/session");
        session.signOn = signOn;
        session.offlinePage = offlinePage;
        session.become(me);
        session.skew = Date.parse(now) - Date.now();
    },

    /**
     * Runs a page. The login form takes its place at the same address, so a link survives logging in.
     * @param {Visit} visit
     * @param {PageMaker} page
     */
    async frame(visit, page) {
        try {
            await session.refresh();
        } finally {
            if (visit.current)
                session.drawBar(visit);
        }
        return session.me ? page(visit) : h("div", "card stack narrow", h("h1", {tabindex: -1}, "Log in"),
            session.signOn &&
                [session.signOnLink({onclick: () => sessionStorage.setItem("return", location.hash)}),
                    ui.note("Or use a password for this judge:")],
            session.loginForm("", () => visit.router.show()),
            ui.note("Your instructor gives you a login, and can reset a lost password."));
    },

    /** @param {Traits} traits */
    signOnLink(traits) {
        return h("a", {class: "button", href: "/sign-on", ...traits}, "Log in with your school account");
    },

    /** Sign-on ends at "/", so this goes back to the address that was asked for. */
    resume() {
        const fragment = sessionStorage.getItem("return");
        sessionStorage.removeItem("return");
        if (fragment && !location.hash)
            history.replaceState(null, "", fragment);
    },

    /**
     * Sign-on in another tab, so that this one keeps what was typed.
     * @param {string} name
     * @param {() => void} then
     */
    signOnAgain(name, then) {
        const check = async () => {
            const {me} = await api.get("/session");
            if (!me || me.name !== name)
                throw new ApiError(401, `Log in as ${name} in the other tab first.`);
            session.become(me);
            then();
        };
        return forms.form([session.signOnLink({target: "_blank"}),
            ui.note("That opens another tab. Then come back to this one.")], "Continue", check);
    },

    /**
     * @param {string} known the login, if it may not be changed
     * @param {() => unknown} then
     */
    loginForm(known, then) {
        const name = forms.input("Login", {value: known, readonly: Boolean(known), autofocus: !known,
            required: true, autocomplete: "username", autocapitalize: "none", spellcheck: "false"});
        const password = forms.input("Password",
            {type: "password", autofocus: Boolean(known), required: true, autocomplete: "current-password"});
        return forms.form([name, password], "Log in", async () => {
            const login = {name: name.control.value.trim(), password: password.control.value};
            session.become(await api.once("POST", "/login", login, {}));
            await then();
        });
    },

    /**
     * After a request was refused for a stale session: true once the same user has a good one.
     * @returns {Promise<boolean>}
     */
    async renew() {
        const name = session.owner, {me} = await api.get("/session");
        if (!name || name !== session.owner)
            return false;
        if (me && me.name === name) {
            session.become(Object.assign(session.me || {}, me));
            return true;
        }
        return new Promise(resolve => {
            const form = (/** @type {() => void} */ close) => {
                const done = () => {
                    resolve(true);
                    close();
                };
                return [session.signOn && session.signOnAgain(name, done), session.loginForm(name, done)];
            };
            forms.modal("Your session has ended. Log in to go on.", form)
                .addEventListener("close", () => resolve(false));
        });
    },

    logo() {
        const tiles = ["#f2d163", "#f59b5c", "#e66a4b", "#2f6fdb"].map((fill, i) =>
            dom.svg("rect", {x: i % 2 * 13, y: i < 2 ? 0 : 13, width: 11, height: 11, rx: 3, fill}));
        return dom.svg("svg", {class: "logo", viewBox: "0 0 24 24", "aria-hidden": "true"}, tiles);
    },

    /** @param {Visit} visit */
    drawBar(visit) {
        const {me} = session;
        const item = (/** @type {string} */ text, /** @type {string} */ path, look = "") =>
            h("a", {href: `#${path}`, class: look, "aria-current": visit.path.startsWith(path) && "true"},
                text);
        const leave = async () => {
            /* Another tab may have begun a new session, whose CSRF token this tab lacks. */
            await session.refresh();
            await api.once("POST", "/logout", null, {}).catch(error => {
                if (error.status !== 401)
                    throw error;
            });
            session.forget();
            history.pushState(null, "", "#/");
            await visit.router.show();
        };
        const askAndLeave = () => uploads.within().length ?
            uploads.confirmStop(uploads.within(), "log out",
                () => leave().catch(error => ui.notify(ui.explain(error), "bad"))) :
            leave();
        dom.fill(session.bar, h("a", {class: "brand", href: "#/"}, session.logo(), "tilejudge"),
            h("div", "links", me && [item("Courses", "/courses"), item("Check a log", "/validate"),
                me.admin && item("Admin", "/admin")]),
            me && [item(me.name, "/account", "account"),
                ui.button("Log out", askAndLeave, {class: "small"})]);
    },
};

/** @typedef {ReturnType<typeof session.course>} MyCourse */
