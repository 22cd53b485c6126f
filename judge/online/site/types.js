/* For tsc alone: what the pages read of the API's answers. ../assets/openapi.json explains each field. */
"use strict";

/**
 * @typedef {{name: string, title: string, term: string, archived: boolean, role: string,
 *     time_zone: string}} ApiCourse
 * @typedef {{name: string, full_name: string, email: string, nickname: string}} ApiPerson
 * @typedef {ApiPerson & {admin: boolean, disabled: boolean}} ApiUser
 * @typedef {ApiPerson & {role: string, team: ?string}} ApiMember
 * @typedef {{name: string, full_name: string, nickname: string, admin: boolean, courses: ApiCourse[],
 *     csrf: string}} ApiMe
 * @typedef {{name: string, password: string}} ApiPassword
 * @typedef {{added: number, updated: number, removed?: number, passwords: ApiPassword[]}} ApiEnrolment
 * @typedef {{name: string, full_name?: string, email?: string, role?: string, line?: number,
 *     same_as?: string, correct?: boolean, new_login?: string, team?: string}} ApiRosterPerson
 * @typedef {{name: string, full_name: string, email: string, where: "course" | "server" | "list",
 *     full_name_match: string, email_match: string, can_correct: boolean}} ApiCandidate
 * @typedef {{person: ApiRosterPerson, candidates: ApiCandidate[], action: string, account?: string,
 *     account_full_name?: string, role?: string, old_role?: string, old_team?: string}} ApiRosterStep
 * @typedef {{steps: ApiRosterStep[],
 *     absent: {name: string, full_name: string, role: string}[]}} ApiRosterPlan
 * @typedef {{heading: string, words: {word: string, role: ?string}[], more: boolean}} ApiRosterColumn
 * @typedef {{understood: boolean, login: number, name: number, email: number, role: number, team: number,
 *     columns: ApiRosterColumn[]}} ApiRosterColumns
 * @typedef {{id: number, label: string, created_at: string}} ApiToken
 * @typedef {{id: number, created_at: string, actor: ?string, action: string, course: ?string,
 *     problem: ?string, user: ?string, detail: string}} ApiEvent
 * @typedef {{step: ?string, fraction: ?number}} ApiProgress
 */

/**
 * @typedef {{hidden: boolean, opens_at: ?string, due_at: ?string, closes_at: ?string, quota: ?number,
 *     daily_quota: ?number, counting: string, weight: number, leaderboard: boolean,
 *     teams: boolean,
 *     final_run: boolean}} ApiSettings
 * @typedef {ApiSettings & {name: string, title: string, kind: ?string, rules: ?string, full_marks: ?number,
 *     state: string, extended_to: ?string, used: number, used_today: number, grade: ?number,
 *     comment: ?string, submission: ?number, kind_title: ?string, own_due_at: ?string,
 *     own_closes_at: ?string, has_tournaments: boolean, unmarked: boolean,
 *     team: ?{name: string, members: {name: string, full_name: string}[]},
 *     provisional: boolean, regrading: boolean}} ApiProblemSummary
 * @typedef {{criteria: (ApiRubricLine & {points?: string | number, bonus?: boolean})[],
 *     penalties?: (ApiRubricLine & {when?: string, percent?: string | number})[], cap?: number}} ApiRubric
 * @typedef {{name: string, max?: number, by_hand?: boolean}} ApiRubricLine
 * @typedef {{user: string, full_name: string, team: ?string, marks: Record<string, number>,
 *     needs_regrade: boolean, cell: ApiCell}} ApiMarkRow
 * @typedef {{changes: {user: string, team: ?string, name: string, old: ?number, new: number}[],
 *     unmatched: string[], notes: string[]}} ApiMarkReport
 * @typedef {ApiProblemSummary & {version: ?number, statement_html: string, games: ?number,
 *     limits: ?Record<string, Record<string, number>>, rubric: ?ApiRubric, starters: string[],
 *     attachments: string[], next_submission_at: ?string}} ApiProblem
 * @typedef {ApiProgress & {id: number, state: string, live: boolean, report: string, created_by: ?string,
 *     created_at: string}} ApiVersion
 * @typedef {{user: string, due_at: string, reason: string, in_effect: boolean}} ApiExtension
 * @typedef {{user: string, settings: Record<string, string | string[]>}} ApiOverrides
 * @typedef {{enabled: boolean, secret: boolean, cannot_release: ?string, students: {user: string,
 *     submission: number, grade: ?number, full_marks: ?number, state: string,
 *     failure: ?string}[]}} ApiFinalRun
 * @typedef {{rank: number, nickname: string, grade: number, score: ?number, submitted_at: string,
 *     you: boolean, user?: string, submission?: number}} ApiPlace
 */

/**
 * @typedef {{provisional: boolean, unproven: boolean, unloaded_weights: boolean}} ApiCautions
 * @typedef {{verdict: string, grade: ?number, full_marks: ?number}} ApiResult
 * @typedef {{id: number, current: boolean, cause: string, version: number, created_at: string,
 *     result: ApiResult, result_html: string}} ApiPastResult
 * @typedef {{id: number, course: string, problem: string, user: string, name: string, size: number,
 *     submitted_at: string, state: string, verdict: ?string, grade: ?number, score: ?number,
 *     team: ?string, unmarked: boolean, regrading: boolean,
 *     counted: boolean, full_marks: ?number, tournament: ?number} & ApiCautions} ApiSubmissionSummary
 * @typedef {ApiSubmissionSummary & ApiProgress & {place: ?number, days_late: number,
 *     files: {path: string, size: number}[], outputs: string[], result: ?ApiResult}} ApiSubmission
 * @typedef {{validation: {games: number}, viewer: ViewerData, verdict_html: string, findings_html: string,
 *     totals_html: string}} ApiLogView
 */

/**
 * @typedef {{grade: ?number, judged: ?number, submission: ?number, by_hand: boolean, comment: ?string,
 *     unmarked: boolean,
 *     pending: boolean, given_grade: ?number, given_full_marks: ?number} & ApiCautions} ApiCell
 * @typedef {{name: string, title: string, weight: number, full_marks: number,
 *     hidden: boolean}} ApiGradeColumn
 * @typedef {{name: string, full_name: string, team: ?string, total: number, grades: ApiCell[]}} ApiGradeRow
 * @typedef {{problems: ApiGradeColumn[], students: ApiGradeRow[]}} ApiGradebook
 * @typedef {{csv: string, column: string, filled: number, unmatched: string[], ungraded: string[],
 *     notes: string[], preview: string[][]}} ApiExport
 * @typedef {ApiProgress & {id: number, kind: string, state: string, problem: string, user: ?string,
 *     submission: ?number, attempts: number, worker: ?string, created_at: string,
 *     turned_down_by: {machine: string, lacks: string}[]}} ApiJob
 * @typedef {{id: number, course: string, problem: string, kind: string, state: string, total: number,
 *     done: number, applied: number, failure: ?string,
 *     created_by: string, created_at: string}} ApiRejudgeSummary
 * @typedef {{user: string, old_grade: ?number, new_grade: ?number, old_full_marks?: ?number,
 *     new_full_marks?: ?number}} ApiChange
 * @typedef {ApiRejudgeSummary & {changed: number, skipped: number, outdated: ?string,
 *     needs_rejudge: string[],
 *     students: (ApiChange & {by_hand: boolean})[],
 *     changes: (ApiChange & {submission: number, old_verdict: ?string, new_verdict: string})[]}} ApiRejudge
 */

/**
 * @typedef {ApiProgress & {id: number, course: string, problem: string, system: string, state: string,
 *     entrants: number, created_at: string, message: ?string, graded: boolean}} ApiTournamentSummary
 * @typedef {{user: string, submission: number, submitted_at: string, days_late: number, grade: ?number,
 *     full_marks: ?number, team: ?string}} ApiEntry
 * @typedef {{entrant: number, nickname: string, you: boolean, user?: string}} ApiStanding
 * @typedef {{number: number, first: number, second: ?number, points: number}} ApiMatch
 * @typedef {ApiTournamentSummary & {standings: ApiStanding[], matches: ApiMatch[],
 *     standings_html: string}} ApiTournament
 */
