/* The site's pages by address, and its start once every other script has loaded. */
/* global h, ui, Router, session, account, admin, audit, authoring, courses, editor, extensions, grades */
/* global leaderboard, problems, queue, rejudges, replays, roster, submission, submissions, tournaments */
/* global marks, overrides */
/* global finalRun */
"use strict";

const router = new Router({
    "/": courses.home,
    "/account": account.page,
    "/validate": replays.validatePage,
    "/admin": admin.page,
    "/admin/audit": audit.wholePage,
    "/courses": courses.page,
    "/courses/:course": problems.page,
    "/courses/:course/submissions": submissions.coursePage,
    "/courses/:course/grades": grades.page,
    "/courses/:course/tournaments": tournaments.listPage,
    "/courses/:course/queue": queue.page,
    "/courses/:course/rejudges": rejudges.listPage,
    "/courses/:course/roster": roster.page,
    "/courses/:course/audit": audit.coursePage,
    "/courses/:course/problems/:problem": problems.statementPage,
    "/courses/:course/problems/:problem/submissions": submissions.problemPage,
    "/courses/:course/problems/:problem/leaderboard": leaderboard.page,
    "/courses/:course/problems/:problem/extensions": extensions.page,
    "/courses/:course/problems/:problem/marks": marks.page,
    "/courses/:course/problems/:problem/overrides": overrides.page,
    "/courses/:course/problems/:problem/final-run": finalRun.page,
    "/courses/:course/problems/:problem/versions": authoring.versionsPage,
    "/courses/:course/problems/:problem/edit": editor.page,
    "/courses/:course/problems/:problem/settings": authoring.settingsPage,
    "/submissions/:submission": submission.page,
    "/submissions/:submission/replay": submission.replayPage,
    "/submissions/:submission/files": submission.filesPage,
    "/rejudges/:rejudge": rejudges.page,
    "/tournaments/:tournament": tournaments.page,
    "/tournaments/:tournament/matches/:match": tournaments.matchPage,
}, session.frame);

document.body.prepend(h("div", {class: "bar", role: "banner"},
    ui.button("Skip to the content", () => router.main.focus(), {class: "skip"}), session.bar));
document.body.append(ui.notices);
document.addEventListener("keydown", replays.press);

/* A file dropped beside its place must not take the place of the page. */
for (const type of /** @type {const} */ (["dragover", "drop"]))
    addEventListener(type, event =>
        event.dataTransfer && event.dataTransfer.types.includes("Files") && event.preventDefault());
session.resume();
router.show();
