/* For staff: what the workers are doing, and what waits. */
/* global h, dom, ui, api, format, link, Table, courses */
/* exported queue */
"use strict";

const queue = {
    /** @param {Visit} visit */
    async page(visit) {
        const course = courses.staffed(visit), figures = h("div");
        const table = new Table("Jobs of this course", /** @type {ApiJob[]} */ ([]), [
            {title: "Job", cell: ({kind, submission}) => [format.name(kind), " ",
                submission && h("a", {href: link`/submissions/${submission}`}, `#${submission}`)]},
            {title: "State", cell: job => [format.state(job.state), h("span", "note", format.progress(job)),
                ...job.turned_down_by.map(({machine, lacks}) =>
                    h("span", "note warn", `Turned down by ${machine}: ${lacks}`))]},
            {title: "Problem", cell: job => job.problem},
            {title: "From", cell: job => job.user},
            {title: "Queued", cell: job => format.time(job.created_at)},
            {title: "Worker",
                cell: job => [job.worker, job.attempts > 1 && h("span", "note warn", `Try ${job.attempts}`)]},
        ], {empty: "No job of this course is waiting.", search: job => `${job.user} ${job.problem}`});
        const load = async () => {
            const {waiting, running, jobs} = await api.get(link`/courses/${course.name}/queue`);
            dom.fill(figures, ui.facts([["Running, in all courses", format.number(running)],
                ["Waiting, in all courses", format.number(waiting)]], "figures"));
            table.update(jobs);
            return true;
        };
        await load();
        visit.poll(2000, load);
        return [courses.top(visit, course), ui.card("Queue", figures, table.element)];
    },
};
