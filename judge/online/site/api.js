/* Requests to /api/v1. Every failure is an ApiError whose message can be shown as it is. */
/* global format, session */
/* exported api, ApiError */
"use strict";

/**
 * A route is written as the link to a page is, with link`...`: most pages have their route's path.
 * @typedef {object} Sending
 * @property {Record<string, string | number | boolean | null>} [query] empty values are left out
 * @property {(bytes: number) => void} [progress] of the upload
 * @property {AbortSignal} [signal]
 */

class ApiError extends Error {
    /**
     * @param {number} status 0 if there was no answer, and 400 for a fault that the page itself found
     * @param {string} message
     */
    constructor(status, message, code = "") {
        super(message);
        this.status = status;
        this.code = code;
        /** The same request may well succeed soon. */
        this.passing = [0, 429, 502, 503, 504].includes(status);
    }
}

const api = {
    /**
     * @param {string} route
     * @param {Sending["query"]} [query]
     */
    url(route, query = {}) {
        const given = Object.entries(query).filter(([, value]) => value)
            .map(([key, value]) => `${key}=${encodeURIComponent(String(value))}`).join("&");
        return `/api/v1${route.replace(/^#/, "")}${given && `?${given}`}`;
    },

    /**
     * @param {string} route
     * @param {Sending["query"]} [query]
     */
    get(route, query) {
        return api.once("GET", route, null, {query});
    },

    /**
     * A request that changes something. If the session has ended meanwhile, the user logs in again over the
     * page and the request is repeated, so nothing that they typed or chose is lost.
     * @param {string} method
     * @param {string} route
     * @param {?object} [body] a Blob is sent as it is, and anything else as JSON
     * @param {Sending} [sending]
     */
    async send(method, route, body = null, sending = {}) {
        try {
            return await api.once(method, route, body, sending);
        } catch (error) {
            const lapsed = error instanceof ApiError && ["unauthenticated", "csrf"].includes(error.code);
            if (!lapsed || !await session.renew())
                throw error;
            return api.once(method, route, body, sending);
        }
    },

    /**
     * By XMLHttpRequest, since fetch does not tell how far an upload is.
     * @param {string} method
     * @param {string} route
     * @param {?object} body
     * @param {Sending} sending
     * @returns {Promise<any>}
     */
    once(method, route, body, {query, progress, signal}) {
        const request = new XMLHttpRequest(), raw = body instanceof Blob;
        request.open(method, api.url(route, query));
        request.responseType = "json";
        if (session.me && method !== "GET")
            request.setRequestHeader("X-CSRF-Token", session.me.csrf);
        if (body)
            request.setRequestHeader("Content-Type", !raw ? "application/json" :
                body instanceof File ? "application/octet-stream" : body.type);
        if (progress)
            request.upload.onprogress = event => progress(event.loaded);
        return new Promise((resolve, reject) => {
            const stopped = () => reject(new ApiError(400, "The upload was stopped."));
            if (signal && signal.aborted) {
                stopped();
                return;
            }
            if (signal)
                signal.onabort = () => request.abort();
            request.onabort = stopped;
            request.onerror = () => reject(new ApiError(0, body instanceof File ?
                `${body.name} could not be sent. Check the connection; if the file has changed since you ` +
                "chose it, choose it again." :
                "The judge does not answer. Check the connection and try again."));
            request.onload = () => request.status < 300 && request.response ?
                resolve(request.response) : reject(api.refusal(request));
            request.send(raw || !body ? body : JSON.stringify(body));
        });
    },

    /**
     * A file, where a link would not show why it was refused.
     * @param {string} route
     * @param {Sending["query"]} [query]
     */
    async file(route, query) {
        const answer = await fetch(api.url(route, query)).catch(() => {
            throw new ApiError(0, "The judge does not answer. Check the connection and try again.");
        });
        if (!answer.ok) {
            const {status, statusText} = answer;
            throw api.refusal({status, statusText, response: await answer.json().catch(() => null)});
        }
        return answer.blob();
    },

    /**
     * An answer that is not the API's own comes from a proxy.
     * @param {{status: number, statusText: string, response: any}} request
     */
    refusal({status, statusText, response}) {
        if (response && response.error)
            return new ApiError(status, format.sentence(response.error.message), response.error.code);
        return new ApiError(status, status === 413 ? "The upload is larger than the web server allows." :
            `The web server answered ${status} ${statusText}, in place of the judge.`);
    },
};
