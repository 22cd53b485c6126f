/* The dialogs between a list of people and their enrolment: who is who, and what will change. */
/* global h, ui, forms, api, format, link, Table, courses */
/* exported Enrolment */
"use strict";

/** @typedef {Pick<ApiRosterPerson, "same_as" | "correct">} SamePerson */

/** One question: is this person in the list one of these accounts? */
class PersonQuestion {
    /** @param {ApiRosterStep} step */
    constructor({person, candidates}) {
        const {same_as: sameAs, correct, new_login: newLogin, ...listed} = person;
        this.listed = listed;
        this.candidates = candidates;
        this.choices = candidates.flatMap(one => PersonQuestion.choices(one, candidates.length > 1));
        const chosen = this.choices.findIndex(({answer}) =>
            answer.same_as === sameAs && answer.correct === correct);
        this.answer = forms.select(`Who is ${person.name}?`, [
            ["", "Choose…"], ...this.choices.map(({text}, index) => [String(index), text]),
            ["new", "A different person"],
        ], newLogin ? "new" : String(chosen));
        this.answer.control.required = true;
        const taken = candidates.some(({name}) => name.toLowerCase() === person.name.toLowerCase());
        this.login = forms.input(`New login for ${person.full_name || person.name}`,
            {...courses.nameTraits, value: newLogin || (taken ? "" : person.name)},
            "They get an account of their own. Tell them this login.");
        this.answer.control.addEventListener("change", () => this.showLogin());
        this.showLogin();
        const locked = candidates.filter(one =>
            PersonQuestion.differs(one) && one.where !== "list" && !one.can_correct);
        this.element = h("div", "question stack", ui.facts([
            [person.line ? `Line ${person.line} of the file` : "You typed", PersonQuestion.describe(person)],
            ...candidates.map(one => PersonQuestion.fact(one)),
        ]), this.answer.element, this.login.element,
        locked.map(one => ui.note(`Only an admin can change the name or address of ${one.name}.`)));
    }

    /** @param {{name: string, full_name?: string, email?: string}} who */
    static describe({name, full_name: full, email}) {
        return [h("b", "", name), h("div", "", full || "(no name)"), email && h("div", "note", email)];
    }

    /**
     * @param {ApiCandidate} candidate
     * @returns {[string, Content]}
     */
    static fact(candidate) {
        const titles = {course: "Member of this course", server: "Account outside this course",
            list: "Also in the file"};
        return [titles[candidate.where], [PersonQuestion.describe(candidate),
            candidate.full_name_match === "different" && ui.badge("warn", "Another name"), " ",
            candidate.email_match === "different" && ui.badge("warn", "Another address")]];
    }

    /** @param {ApiCandidate} candidate */
    static differs(candidate) {
        return [candidate.full_name_match, candidate.email_match].includes("different");
    }

    /**
     * @param {ApiCandidate} candidate
     * @param {boolean} named whether the text must say which account
     * @returns {{text: string, answer: SamePerson}[]}
     */
    static choices(candidate, named) {
        const same = named ? `Same as ${candidate.name}` : "Same person", answer = {same_as: candidate.name};
        const what = candidate.email_match !== "different" ? "name" :
            candidate.full_name_match !== "different" ? "address" : "name and address";
        return candidate.can_correct && PersonQuestion.differs(candidate) ?
            [{text: `${same}: correct the ${what}`, answer: {...answer, correct: true}},
                {text: `${same}: keep the old ${what}`, answer}] :
            [{text: named ? same : `Same person: use ${candidate.name}`, answer}];
    }

    showLogin() {
        this.login.element.hidden = this.login.control.disabled = this.answer.control.value !== "new";
    }

    /** There is one account, and it has the same address, or the same name and no other address. */
    likely() {
        const [{full_name_match: name, email_match: email}, other] = this.candidates;
        return !other && (email === "same" || (name === "same" && email === "unknown"));
    }

    /** @returns {ApiRosterPerson} */
    read() {
        const {value} = this.answer.control;
        return {...this.listed,
            ...value === "new" ? {new_login: this.login.control.value} : this.choices[Number(value)].answer};
    }
}

class Enrolment {
    static get teamRule() {
        return "Teams count in the problems whose settings say so. A student keeps what was handed in " +
            "while they were in a team. Until a problem is due, they also share the new team's earlier " +
            "submissions.";
    }

    /**
     * @param {MyCourse} course
     * @param {boolean} whole the list is a class list, so members who are not in it are worth showing
     * @param {(outcome: ApiEnrolment) => unknown} done
     */
    constructor(course, whole, done) {
        this.route = link`/courses/${course.name}/members`;
        this.whole = whole;
        this.done = done;
    }

    /**
     * @param {ApiRosterPerson[]} people
     * @returns {Promise<ApiRosterPlan>}
     */
    preview(people) {
        return api.send("POST", this.route, {people}, {query: {preview: true}});
    }

    /**
     * @param {ApiRosterPerson[]} people
     * @param {string[]} remove
     * @returns {Promise<ApiEnrolment>}
     */
    apply(people, remove = []) {
        return api.send("POST", this.route, {people, remove});
    }

    /**
     * An answer can raise another question, so this is called after each round of them.
     * @param {ApiRosterPlan} plan
     */
    show(plan) {
        if (plan.steps.some(step => step.action === "ask"))
            this.ask(plan);
        else
            this.review(plan);
    }

    /** @param {ApiRosterPlan} plan */
    ask({steps}) {
        const questions = new Map(steps.filter(step => step.candidates.length)
            .map(step => [step, new PersonQuestion(step)]));
        const all = [...questions.values()], likely = all.filter(question => question.likely());
        const fill = () => {
            for (const {answer} of likely)
                answer.control.value = answer.control.value || "0";
        };
        const read = (/** @type {ApiRosterStep} */ step) => {
            const question = questions.get(step);
            return question ? question.read() : step.person;
        };
        const title = all.length > 1 ? `${all.length} people to check` : "Is this the same person?";
        forms.dialog(title, [
            h("p", "", "Nothing has changed yet. If you answer “Same person”, whoever owns that account " +
                "gets into this course."),
            likely.length > 1 && h("div", "stack",
                ui.note(`${likely.length} of these have the same address as their account, or ` +
                    "the same name and no other address."),
                h("div", "actions", ui.button("Answer “Same person” for those", fill))),
            ...all.map(question => question.element),
        ], "Continue", () => this.preview(steps.map(read)), plan => this.show(plan));
    }

    /** @param {ApiRosterPlan} plan */
    review(plan) {
        const {steps} = plan, absent = this.whole ? plan.absent.filter(one => one.role === "student") : [];
        const doing = (/** @type {string} */ action) => steps.filter(step => step.action === action);
        const role = (/** @type {ApiRosterStep} */ step) => [
            step.old_role && `${format.name(step.old_role)} → `,
            step.role === "student" ? "Student" : h("b", "", format.name(step.role || ""))];
        const moved = steps.filter(({person: {team}, old_team: old = ""}) =>
            team !== undefined && team.toLowerCase() !== old.toLowerCase());
        const kept = doing("keep").filter(step => !step.person.correct && !moved.includes(step)).length;
        const drop = forms.checkbox(`Remove ${format.count(absent.length, "student")}`, false);
        const parts = [
            Enrolment.section("New accounts", doing("create"), "Role", role),
            Enrolment.section("Existing accounts to add", doing("add"), "Role", role),
            Enrolment.section("Roles to change", doing("change_role"), "Role", role),
            Enrolment.section("Teams to set", moved, "Team",
                step => [step.old_team && `${step.old_team} → `, step.person.team || "None"]),
            moved.length > 0 && ui.note(Enrolment.teamRule),
            Enrolment.section("Names and addresses to correct", steps.filter(step => step.person.correct),
                "Becomes", ({person}) => [person.full_name, h("span", "note", person.email)]),
            Enrolment.section("Listed twice, enrolled once", doing("merge"), "Line", row => row.person.line),
            kept > 0 && ui.note(`No change for ${format.count(kept, "member")}.`),
            !steps.length && ui.note("The file lists nobody."),
            absent.length > 0 && h("div", "stack", Enrolment.fold("Students not in the file", absent, [
                {title: "Login", cell: row => h("b", "", row.name)},
                {title: "Name", cell: row => row.full_name},
            ]), drop.element, ui.note("They stay unless you tick this. Their submissions are always kept.")),
        ];
        const apply = () => this.apply(steps.map(step => step.person),
            drop.control.checked ? absent.map(one => one.name) : []);
        const verb = this.whole ? "Import" : "Confirm";
        forms.modal("Check the changes", close => forms.form(parts, verb, async () => {
            const outcome = await apply();
            close();
            await this.done(outcome);
        }, [steps.some(step => step.candidates.length) && ui.button("Change the answers", () => {
            close();
            this.ask(plan);
        }), ui.button("Cancel", close)]));
    }

    /**
     * Each row has the account's own login and name, since those say who gets in.
     * @param {string} label
     * @param {ApiRosterStep[]} steps
     * @param {string} title of the last column
     * @param {(step: ApiRosterStep) => Content} cell
     */
    static section(label, steps, title, cell) {
        const staff = (/** @type {ApiRosterStep} */ step) => Number(step.role !== "student");
        return steps.length > 0 && Enrolment.fold(label, steps.sort((a, b) => staff(b) - staff(a)), [
            {title: "Login", cell: ({account = "", person}) => [h("b", "", account),
                account.toLowerCase() !== person.name.toLowerCase() &&
                    h("span", "note", `listed as ${person.name}`)]},
            {title: "Name", cell: step => step.account_full_name || h("span", "note", "(no name)")},
            {title, cell},
        ]);
    }

    /**
     * @template Row
     * @param {string} label
     * @param {Row[]} rows
     * @param {Column<Row>[]} columns
     */
    static fold(label, rows, columns) {
        return h("details", {class: "changes", open: true},
            h("summary", "", `${label} (${format.number(rows.length)})`),
            Table.of(label, rows, columns, {empty: "", grid: true}));
    }
}
