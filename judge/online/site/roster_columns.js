/* The dialog that asks what a roster's columns, and its words for roles, mean. */
/* global h, dom, ui, forms, ApiError, ROSTER_ROLES */
/* exported rosterColumns */
"use strict";

const rosterColumns = {
    /**
     * @param {string} label
     * @param {ApiRosterColumn[]} columns
     * @param {number | ""} chosen counted from 1; 0 for none, and "" to make the user choose
     * @param {string} [none] the text of the choice of no column, if there is that choice
     */
    select(label, columns, chosen, none) {
        const choices = columns.map(({heading, words}, i) => {
            const examples = words.slice(0, 2).map(one => one.word).join(", ") || "empty";
            return [String(i + 1), `${heading || `Column ${i + 1}`} (${examples})`];
        });
        const field =
            forms.select(label, [["", "Choose…"], ...none ? [["0", none]] : [], ...choices], String(chosen));
        field.control.required = true;
        return field;
    },

    /**
     * A field for each word in the column of roles.
     * @param {ApiRosterColumn} [column]
     */
    roleFields(column) {
        return (column && !column.more ? column.words : []).map(({word, role}) => {
            const field = forms.select(`“${word}” means`, [["", "Choose…"], ...ROSTER_ROLES], role);
            field.control.required = true;
            return {word, ...field};
        });
    },

    /**
     * @param {ApiRosterColumns} found
     * @param {(mapping: Record<string, string>) => Promise<ApiRosterPlan>} preview
     * @param {(plan: ApiRosterPlan) => unknown} then
     */
    ask(found, preview, then) {
        const {columns, understood} = found, {select} = rosterColumns;
        /* An address serves as the login only for want of another column, which an unknown one may be. */
        const login =
            select("Login", columns, (found.login !== found.email || understood) && found.login || "");
        const name = select("Name", columns, found.name || (understood ? 0 : ""), "No column");
        const email = select("Email", columns, found.email, "No column");
        const role = select("Role", columns, found.role || (understood ? 0 : ""),
            "No column: new members are students");
        const team = select("Team", columns, found.team, "No column: teams stay as they are");
        const meanings = h("div", "fields"), column = () => columns[Number(role.control.value) - 1];
        let words = rosterColumns.roleFields();
        const showWords = () => {
            words = rosterColumns.roleFields(column());
            dom.fill(meanings, forms.elements(words));
        };
        role.control.addEventListener("change", showWords);
        showWords();
        const send = () => {
            if (column() && column().more)
                throw new ApiError(400,
                    `“${column().heading}” has too many different values to be the roles.`);
            return preview({
                login_column: login.control.value, email_column: email.control.value,
                role_column: role.control.value, team_column: team.control.value,
                /* Left alone, a name may come from two columns. */
                name_column: name.control.value === String(found.name) ? "" : name.control.value,
                roles: JSON.stringify(Object.fromEntries(words.map(one => [one.word, one.control.value]))),
            });
        };
        forms.dialog("What is in each column?", [ui.note("Nothing changes until you have seen the preview."),
            forms.row(login, name, email, role, team), meanings], "Preview", send, then);
    },
};
