/* The user's own nickname, password and tokens. */
/* global h, ui, forms, api, format, link, session, ApiError, Table */
/* exported account */
"use strict";

const account = {
    /** @param {Visit} visit */
    async page(visit) {
        const me = session.user();
        /** @type {ApiToken[]} */
        const tokens = (await api.get("/me/tokens")).tokens;
        const revoke = (/** @type {ApiToken} */ token) => forms.confirm(`Revoke "${token.label}"?`,
            "Whatever uses it must log in again.", "Revoke",
            () => api.send("DELETE", link`/me/tokens/${token.id}`), () => visit.reload());
        return [
            ui.heading("Your account"),
            h("div", "columns",
                ui.panel("Profile", ui.button("Change nickname", () => account.rename(visit)),
                    ui.facts([["Login", me.name], ["Name", me.full_name], ["Nickname", me.nickname]]),
                    ui.note("Other students see only your nickname.")),
                ui.card("Password", account.passwordForm(visit))),
            ui.panel("The command line", ui.button("New token", () => account.addToken(visit)),
                h("p", "", "Log in once, and then submit a folder with ",
                    h("code", "", "tilejudge submit PROBLEM FOLDER"),
                    ". It does not send unchanged weights again."),
                ui.copyable("the command", `tilejudge login ${me.name} --server ${location.origin}`),
                Table.of("Tokens", tokens, [
                    {title: "Token", cell: token => token.label},
                    {title: "Made", cell: token => format.time(token.created_at)},
                    {title: "", cell: token => ui.rowButton("Revoke", token.label, () => revoke(token))},
                ], {empty: "You have no tokens."})),
        ];
    },

    /** @param {Visit} visit */
    rename(visit) {
        const nickname =
            forms.input("Nickname", {value: session.user().nickname, maxlength: 32, required: true},
                "It is shown for you on leaderboards and in tournaments.");
        forms.dialog("Change your nickname", [nickname], "Save",
            () => api.send("PATCH", "/me", {nickname: nickname.control.value.trim()}), () => visit.reload());
    },

    /** @param {Visit} visit */
    passwordForm(visit) {
        const secret = {type: "password", required: true}, fresh = {...secret, autocomplete: "new-password"};
        const current = forms.input("Current password", {...secret, autocomplete: "current-password"});
        const next = forms.input("New password", {...fresh, minlength: 10}, "At least 10 characters.");
        const again = forms.input("New password again", fresh);
        /* For a password manager, which must know whose it is. */
        const whose = h("input", {hidden: true, autocomplete: "username", value: session.user().name});
        return forms.form([whose, current, forms.row(next, again)], "Change the password", async () => {
            if (next.control.value !== again.control.value)
                throw new ApiError(400, "The two new passwords differ.");
            await api.send("PUT", "/me/password",
                {current: current.control.value, password: next.control.value});
            await visit.reload();
            ui.notify("The password is changed. Your other sessions and your tokens have ended.");
        });
    },

    /** @param {Visit} visit */
    addToken(visit) {
        const label = forms.input("Label", {required: true}, "Where you will use it, such as laptop.");
        forms.dialog("New token", [label], "Make the token",
            () => api.send("POST", "/me/tokens", {label: label.control.value}), async ({token}) => {
                await visit.reload();
                forms.tell("Your new token", ui.copyable("the token", token), ui.note("Put it in ",
                    h("code", "", "TILEJUDGE_TOKEN"), ". It acts as you, and is not shown again."));
            });
    },
};
