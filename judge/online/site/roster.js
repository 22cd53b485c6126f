/* Who is in a course: enrolling from CSV or one by one, roles, and password resets. */
/* global h, dom, ui, forms, api, format, link, Picker, Table, courses, encodingField, Enrolment */
/* global rosterColumns */
/* exported roster, ROSTER_ROLES */
"use strict";

/** @type {[string, string][]} */
const ROSTER_ROLES = [["student", "Student"], ["assistant", "Assistant"], ["instructor", "Instructor"]];

const roster = {
    /** @param {Visit} visit */
    async page(visit) {
        const course = courses.staffed(visit), members = await courses.members(course);
        const route = (/** @type {ApiMember} */ row) => link`/courses/${course.name}/members/${row.name}`;
        const remove = (/** @type {ApiMember} */ row) => forms.confirm(`Remove ${row.name} from the course?`,
            "Their submissions are kept, and come back if you enrol them again.", "Remove",
            () => api.send("DELETE", route(row)), () => visit.reload());
        const counts = ROSTER_ROLES.map(([role]) =>
            format.count(members.filter(one => one.role === role).length, role));
        return [courses.top(visit, course), ui.panel("Roster", course.teaches && [
            ui.button("Add a person", () => roster.add(visit, course)),
            ui.button("Import CSV", () => roster.import(visit, course), {class: "primary"}),
        ], ui.note(counts.join(", ")), Table.of("Members", members, [
            ...roster.columns(),
            {title: "Role", cell: row => format.name(row.role), order: row => row.role},
            members.some(row => row.team) && {title: "Team", cell: row => row.team, order: row => row.team},
            course.teaches && {title: "", cell: row => [
                ui.rowButton("Role", row.name, () => roster.changeRole(visit, course, row)),
                row.role === "student" &&
                    ui.rowButton("Team", row.name, () => roster.changeTeam(visit, course, row)),
                ui.rowButton("Reset password", row.name, () => roster.reset(row.name, route(row))),
                ui.rowButton("Remove", row.name, () => remove(row))]},
        ], {empty: "Nobody is enrolled yet.", search: row => `${roster.words(row)} ${row.team || ""}`}))];
    },

    /** @returns {Column<ApiPerson>[]} */
    columns() {
        return [
            {title: "Login", cell: row => h("b", "", row.name), order: row => row.name},
            {title: "Name", order: row => row.full_name,
                cell: row => [row.full_name, row.email && h("span", "note", row.email)]},
            {title: "Nickname", cell: row => row.nickname, order: row => row.nickname},
        ];
    },

    /** @param {ApiPerson} person */
    words({name, full_name: full, email, nickname}) {
        return [name, full, email, nickname].join(" ");
    },

    /** @param {Partial<ApiPerson>} person */
    fields(person = {}) {
        const full = forms.input("Name", {value: person.full_name});
        const email = forms.input("Email", {type: "email", value: person.email});
        return {
            row: forms.row(full, email),
            read: () => ({full_name: full.control.value, email: email.control.value}),
        };
    },

    /**
     * @param {string} role
     * @param {string[][]} choices
     */
    roleField(role, choices = ROSTER_ROLES) {
        return forms.select("Role", choices, role,
            "Assistants see all work, set grades and give extensions. Instructors also change the course.");
    },

    /**
     * @param {Visit} visit
     * @param {MyCourse} course
     * @param {ApiMember} member
     */
    changeRole(visit, course, member) {
        const role = roster.roleField(member.role);
        const route = link`/courses/${course.name}/members/${member.name}`;
        forms.dialog(`The role of ${member.name}`, [role], "Save",
            () => api.send("PUT", route, {role: role.control.value}), () => visit.reload());
    },

    /**
     * @param {Visit} visit
     * @param {MyCourse} course
     * @param {ApiMember} member
     */
    changeTeam(visit, course, member) {
        const team = forms.input("Team", {value: member.team},
            "Students with the same name here are a team. Leave it empty for none.");
        const people = () => [{name: member.name, team: team.control.value.trim()}];
        forms.dialog(`The team of ${member.name}`, [team, ui.note(Enrolment.teamRule)], "Save",
            () => api.send("POST", link`/courses/${course.name}/members`, {people: people()}),
            () => visit.reload());
    },

    /**
     * @param {Visit} visit
     * @param {MyCourse} course
     */
    add(visit, course) {
        const name = forms.input("Login", courses.nameTraits, "If it has no account, one is made.");
        const role =
            roster.roleField("", [["", "Student (a member keeps their role)"], ...ROSTER_ROLES.slice(1)]);
        const {row, read} = roster.fields();
        const enrolment = new Enrolment(course, false, async ({passwords}) => {
            await visit.reload();
            if (passwords.length)
                roster.showPassword(passwords[0]);
        });
        const send = async () => {
            const people = [{name: name.control.value, role: role.control.value || undefined, ...read()}];
            const plan = await enrolment.preview(people);
            /* A new account is just what was typed, so there is nothing to review. */
            return plan.steps[0].action === "create" ? enrolment.apply(people) : plan;
        };
        forms.dialog("Add a person", [name, row, role], "Save", send,
            outcome => "steps" in outcome ? enrolment.show(outcome) : enrolment.done(outcome));
    },

    /**
     * @param {Visit} visit
     * @param {MyCourse} course
     */
    import(visit, course) {
        const picker = new Picker("Drop the class list here.", {accept: ".csv,.tsv,.txt,text/csv"});
        const encoding = encodingField(), own = forms.checkbox("Let me choose the columns", false);
        const parts = [
            h("p", "", "The first row names the columns: a login, and any of name, email, role and team. " +
                "You are asked about any other headings, and you see the changes before they are made."),
            ui.output("login,name,role\ns001,Jane Lee,student"), picker.element, encoding, own,
        ];
        const enrolment = new Enrolment(course, true, async outcome => {
            await visit.reload();
            roster.imported(course, outcome);
        });
        const route = link`/courses/${course.name}/roster`;
        const preview = (/** @type {Record<string, string>} */ mapping) =>
            api.send("POST", route, picker.csv(),
                {query: {preview: true, encoding: encoding.control.value, ...mapping}});
        const send = async () => {
            const found =
                await api.send("POST", `${route}/columns`, picker.csv(),
                    {query: {encoding: encoding.control.value}});
            return found.understood && !own.control.checked ? preview({}) : found;
        };
        forms.dialog("Import a roster", parts, "Preview", send, outcome => "steps" in outcome ?
            enrolment.show(outcome) : rosterColumns.ask(outcome, preview, plan => enrolment.show(plan)));
    },

    /**
     * @param {MyCourse} course
     * @param {ApiEnrolment} outcome
     */
    imported(course, {added, updated, removed, passwords}) {
        /* No cell needs quotes or can be a formula: each starts with a letter or digit, and has no comma. */
        const sheet = ["login,password", ...passwords.map(one => `${one.name},${one.password}`)].join("\r\n");
        const save = () => dom.save(`${course.name}-passwords.csv`, new Blob([sheet], {type: "text/csv"}));
        const title = `${format.number(added)} added, ${format.number(updated)} updated`;
        const dialog = forms.tell(removed ? `${title}, ${format.number(removed)} removed` : title, [
            passwords.length > 0 && [
                ui.callout("warn", "Save these passwords now", "They are not shown again."),
                ui.button("Download the passwords", save), ui.output(sheet),
            ]]);
        /* A stray Escape would cost a whole class its passwords. */
        dialog.addEventListener("cancel", event => passwords.length && event.preventDefault());
    },

    /**
     * @param {string} name
     * @param {string} route of the member or the user
     */
    reset(name, route) {
        forms.confirm(`Reset the password of ${name}?`,
            "They will be logged out everywhere, and their tokens are revoked.",
            "Reset", () => api.send("POST", `${route}/password`), roster.showPassword);
    },

    /** @param {ApiPassword} login */
    showPassword({name, password}) {
        forms.tell(`The password of ${name}`, ui.copyable("the password", password),
            ui.note("Give it to them now: it is not shown again."));
    },
};
