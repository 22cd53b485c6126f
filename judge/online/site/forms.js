/* Labelled fields, forms that keep what was typed when they are refused, and dialogs. */
/* global h, dom, ui */
/* exported forms */
"use strict";

/**
 * A control with its label.
 * @template {HTMLElement} Control
 * @typedef {{element: HTMLElement, control: Control}} Field
 */

const forms = {
    /**
     * @template {HTMLElement} Control
     * @param {string} label
     * @param {Control} control
     * @param {string} [hint]
     * @returns {Field<Control>}
     */
    field(label, control, hint) {
        const id = dom.id(), about = hint && h("p", {class: "note", id: dom.id()}, hint);
        dom.set(control, {id, "aria-describedby": about ? about.id : null});
        return {element: h("div", "field", h("label", {for: id}, label), control, about), control};
    },

    /**
     * @param {string} label
     * @param {Traits} traits
     * @param {string} [hint]
     */
    input(label, traits, hint) {
        return forms.field(label, h("input", {autocomplete: "off", ...traits}), hint);
    },

    /**
     * @param {string} label
     * @param {string[][]} choices the value and the text of each
     * @param {?string} [chosen]
     * @param {string} [hint]
     */
    select(label, choices, chosen, hint) {
        const options =
            choices.map(([value, text]) => h("option", {value, selected: value === chosen}, text));
        return forms.field(label, h("select", {"data-key": label}, options), hint);
    },

    /**
     * @param {string} label
     * @param {boolean} checked
     * @returns {Field<HTMLInputElement>}
     */
    checkbox(label, checked) {
        const control = h("input", {type: "checkbox", checked});
        return {element: h("label", "check", control, label), control};
    },

    /**
     * A time in the browser's zone. `read` gives it for the API, or null. Left alone, it keeps its seconds.
     * A typed one has none, so that a deadline lasts to the end of its minute.
     * @param {string} label
     * @param {?string} time
     * @param {string} hint
     */
    time(label, time, hint) {
        const date = new Date(time || 0), local = new Date(+date - 60000 * date.getTimezoneOffset());
        const value = time ? local.toISOString().slice(0, "yyyy-mm-ddThh:mm".length) : "";
        const field = forms.input(label, {type: "datetime-local", value, max: "2999-12-31T23:59"}, hint);
        const read = (typed = field.control.value) =>
            typed === value ? time : typed ? new Date(typed).toISOString().replace(":00.000", "") : null;
        return {...field, read};
    },

    /**
     * @param {(Field<HTMLElement> | Leaf)[]} parts
     * @returns {Leaf[]}
     */
    elements(parts) {
        return parts.map(part => part && typeof part === "object" && "element" in part ? part.element : part);
    },

    /**
     * Fields side by side, where there is room.
     * @param {(Field<HTMLElement> | Leaf)[]} parts
     */
    row(...parts) {
        return h("div", "fields", forms.elements(parts));
    },

    /**
     * What `work` throws is shown above the button.
     * @param {(Field<HTMLElement> | Leaf)[]} parts
     * @param {string} verb on the button
     * @param {() => unknown} work
     * @param {Content} [others] more buttons
     */
    form(parts, verb, work, others) {
        const button = h("button", "primary", verb),
            error = h("p", {class: "callout bad error", role: "alert"});
        const onsubmit = (/** @type {Event} */ event) => {
            event.preventDefault();
            dom.say(error, "");
            /* An upload goes on when the user turns to another page. */
            ui.whileBusy(button, work, words =>
                error.isConnected ? dom.say(error, words) : ui.notify(words, "bad"));
        };
        return h("form", {class: "stack", onsubmit, oninput: () => dom.say(error, "")}, forms.elements(parts),
            error,
            h("div", "actions", button, others));
    },

    /**
     * A modal dialog. The browser keeps the focus in it, closes it on Escape, and gives the focus back.
     * @param {string} title
     * @param {(close: () => void) => Content} content
     */
    modal(title, content) {
        const heading = h("h2", {id: dom.id()}, title);
        const dialog = h("dialog", {"aria-labelledby": heading.id});
        dialog.addEventListener("close", () => dialog.remove());
        dialog.append(h("div", "stack", heading, content(() => dialog.close())));
        document.body.append(dialog);
        dialog.showModal();
        return dialog;
    },

    /**
     * A form in a dialog. If `work` succeeds, the dialog closes and `then` has what it returned.
     * @template Outcome
     * @param {string} title
     * @param {(Field<HTMLElement> | Leaf)[]} parts
     * @param {string} verb
     * @param {() => Promise<Outcome>} work
     * @param {(outcome: Outcome) => unknown} then
     */
    dialog(title, parts, verb, work, then) {
        return forms.modal(title, close => forms.form(parts, verb, async () => {
            const outcome = await work();
            close();
            await then(outcome);
        }, ui.button("Cancel", close)));
    },

    /**
     * Asks before something that cannot be taken back. The focus starts on Cancel.
     * @template Outcome
     * @param {string} title
     * @param {string} warning
     * @param {string} verb
     * @param {() => Promise<Outcome>} work
     * @param {(outcome: Outcome) => unknown} then
     */
    confirm(title, warning, verb, work, then) {
        const dialog = forms.dialog(title, [h("p", "", warning)], verb, work, then);
        const [go, cancel] = dialog.querySelectorAll("button");
        go.classList.add("danger");
        cancel.focus();
    },

    /**
     * @param {string} title
     * @param {Content[]} content
     */
    tell(title, ...content) {
        return forms.modal(title, close =>
            h("div", "stack", ...content, h("div", "actions", ui.button("Done", close, {class: "primary"}))));
    },
};
