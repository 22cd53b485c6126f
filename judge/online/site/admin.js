/* For admins: every account of the server. */
/* global ui, forms, api, link, session, ApiError, Table, courses, roster */
/* exported admin */
"use strict";

const admin = {
    top() {
        if (!session.user().admin)
            throw new ApiError(403, "This page is for admins.");
        return [ui.heading("Admin"), ui.tabs("Admin", [["Accounts", "#/admin"], ["Audit", "#/admin/audit"]])];
    },

    /** @param {Visit} visit */
    async page(visit) {
        const top = admin.top();
        /** @type {ApiUser[]} */
        const users = (await api.get("/users")).users;
        return [top, ui.panel("Accounts",
            ui.button("New account", () => admin.add(visit), {class: "primary"}),
            Table.of("List of accounts", users, [
                ...roster.columns(),
                {title: "Status", order: row => `${row.disabled} ${!row.admin}`, cell: row =>
                    [row.admin && ui.badge("busy", "Admin"), row.disabled && ui.badge("bad", "Disabled")]},
                {title: "", cell: row => [ui.rowButton("Edit", row.name, () => admin.edit(visit, row)),
                    ui.rowButton("Reset password", row.name, () =>
                        roster.reset(row.name, link`/users/${row.name}`))]},
            ], {empty: "", search: roster.words}))];
    },

    /** @param {Visit} visit */
    add(visit) {
        const name = forms.input("Login", courses.nameTraits, "Enrol it from a course's roster.");
        const {row, read} = roster.fields(), power = admin.power(false);
        const different = forms.checkbox("A different person from any account with a similar login", false);
        forms.dialog("New account", [name, row, power, different], "Make the account",
            () => api.send("POST", "/users", {name: name.control.value, admin: power.control.checked,
                different_person: different.control.checked, ...read()}),
            async login => {
                await visit.reload();
                roster.showPassword(login);
            });
    },

    /** @param {boolean} checked */
    power(checked) {
        return forms.checkbox("Admin: may do anything, in every course", checked);
    },

    /**
     * @param {Visit} visit
     * @param {ApiUser} user
     */
    edit(visit, user) {
        const {row, read} = roster.fields(user), power = admin.power(user.admin);
        const nickname = forms.input("Nickname", {value: user.nickname, maxlength: 32, required: true});
        const disabled = forms.checkbox("Disabled: cannot log in", user.disabled);
        forms.dialog(`The account ${user.name}`, [row, nickname, power, disabled], "Save",
            () => api.send("PATCH", link`/users/${user.name}`, {...read(), nickname: nickname.control.value,
                admin: power.control.checked, disabled: disabled.control.checked}), () => visit.reload());
    },
};
