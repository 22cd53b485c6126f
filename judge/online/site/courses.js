/* The list of courses, and what the pages of one course share. */
/* global h, ui, forms, api, format, link, session, ApiError, problems */
/* exported courses */
"use strict";

const courses = {
    /* What the server takes as the name of a user, a course or a problem. */
    nameTraits: {
        required: true, maxlength: 64, pattern: "[A-Za-z0-9][A-Za-z0-9._@+\\-]*", autocapitalize: "none",
        spellcheck: "false", title: "Letters, digits and . _ @ + -, with no spaces",
    },

    /**
     * Someone with one course goes straight to it.
     * @param {Visit} visit
     */
    home(visit) {
        const mine = session.user().courses.filter(course => !course.archived);
        if (mine.length !== 1)
            return courses.page();
        visit.names.course = mine[0].name;
        visit.path = link`/courses/${mine[0].name}`.slice(1);
        if (visit.current)
            history.replaceState(null, "", `#${visit.path}`);
        return problems.page(visit);
    },

    page() {
        const me = session.user(), sorted = [...me.courses].sort((a, b) => +a.archived - +b.archived);
        const card = (/** @type {ApiCourse} */ course) => h("article", "card tile-link",
            h("h2", "", h("a", {href: link`/courses/${course.name}`}, course.title)),
            ui.note(course.term || course.name), h("p", "actions",
                ui.badge("plain", format.name(course.role)),
                course.archived && ui.badge("warn", "Archived")));
        return [
            ui.heading("Courses",
                {actions: me.admin && ui.button("New course", courses.add, {class: "primary"})}),
            sorted.length ? h("div", "cards", sorted.map(card)) :
                ui.empty("You are in no course yet. Ask your instructor to enrol you."),
        ];
    },

    /** @param {Partial<ApiCourse>} course */
    fields(course) {
        const title = forms.input("Title", {required: true, value: course.title});
        const term = forms.input("Term", {value: course.term},
            "Such as Autumn 2026. Each term is its own course.");
        const zone = forms.input("Time zone", {required: true, value: course.time_zone || format.zone},
            "Such as America/New_York. A day of lateness is a calendar day there. " +
            "After a change, regrade to update existing results.");
        const read = () =>
            ({title: title.control.value, term: term.control.value, time_zone: zone.control.value.trim()});
        return {parts: [title, term, zone], read};
    },

    add() {
        const {parts, read} = courses.fields({});
        const name = forms.input("Short name", courses.nameTraits,
            "For addresses and commands, such as tcg-2026.");
        forms.dialog("New course", [...parts, name], "Make the course",
            () => api.send("POST", "/courses", {name: name.control.value, ...read()}),
            course => location.assign(link`/courses/${course.name}`));
    },

    /**
     * @param {Visit} visit
     * @param {ApiCourse} course
     */
    edit(visit, course) {
        const {parts, read} = courses.fields(course);
        const archived =
            forms.checkbox("Archived: accept no more submissions or changes of grades", course.archived);
        forms.dialog("Course settings", [...parts, archived], "Save",
            () => api.send("PATCH", link`/courses/${course.name}`,
                {...read(), archived: archived.control.checked}),
            () => visit.reload());
    },

    /**
     * The visit's course, for a page that students may not see.
     * @param {Visit} visit
     */
    staffed(visit) {
        const course = session.course(visit.names.course);
        if (!course.staff)
            throw new ApiError(403, "This page is for the course's instructors and assistants.");
        return course;
    },

    /**
     * The heading and the tabs.
     * @param {Visit} visit
     * @param {MyCourse} course
     */
    top(visit, course) {
        const pages = ["Submissions", "Grades", "Tournaments",
            ...course.staff ? ["Queue", "Rejudges", "Roster", "Audit"] : []];
        const root = link`/courses/${course.name}`;
        /** @type {[string, string][]} */
        const tabs = pages.map(page => [page, `${root}/${page.toLowerCase()}`]);
        return [
            ui.heading(course.title, {
                badge: course.archived && ui.badge("warn", "Archived"),
                about: course.term,
                actions: course.teaches && ui.button("Course settings", () => courses.edit(visit, course)),
            }),
            ui.tabs("Course", [["Problems", root], ...tabs]),
        ];
    },

    /**
     * @param {MyCourse} course
     * @returns {Promise<ApiProblemSummary[]>}
     */
    async problems(course) {
        return (await api.get(link`/courses/${course.name}/problems`)).problems;
    },

    /**
     * @param {MyCourse} course
     * @returns {Promise<ApiMember[]>}
     */
    async members(course) {
        return (await api.get(link`/courses/${course.name}/members`)).members;
    },

    /**
     * @param {{name: string, title: string}[]} list
     * @returns {[string, string][]}
     */
    problemChoices(list) {
        return list.map(problem => [problem.name, problem.title || problem.name]);
    },

    /**
     * @param {ApiMember[]} members
     * @returns {[string, string][]}
     */
    memberChoices(members) {
        return members.map(({name, full_name: full}) => [name, full ? `${name} · ${full}` : name]);
    },
};
