/* A comparison as text and as JSON. */
#include <inttypes.h>
#include <math.h>

#include "judge/tournament/compare.h"
#include "validator/support/format.h"
#include "validator/support/text.h"

static uint64_t wins_of(const struct comparison *comparison, int side)
{
    return side ? comparison->test.losses : comparison->test.wins;
}

static struct interval percent_won(const struct comparison *comparison, int side)
{
    const struct interval first = sequential_interval(&comparison->test);
    return side ? (struct interval){100 - 100 * first.high, 100 - 100 * first.low}
                : (struct interval){100 * first.low, 100 * first.high};
}

/* -1 if neither. */
static int stronger_side(const struct comparison *comparison)
{
    return comparison->verdict == SEQUENTIAL_FIRST ? 0 : comparison->verdict == SEQUENTIAL_SECOND ? 1 : -1;
}

static void add_side(cJSON *json, const struct comparison *comparison, int side)
{
    const struct contender *contender = &comparison->side[side];
    const struct rules *rules = comparison->grading->problem->rules;
    json_add_text(json, "name", contender->name);
    json_add_text(json, "verdict", verdict_names[contender->result.verdict]);
    if (contender->result.verdict != VERDICT_AC) {
        json_add_text(json, "message", strbuf_text(&contender->result.message));
        json_add_text(json, "details", strbuf_text(&contender->result.details));
    }
    cJSON_AddNumberToObject(json, "wins", (double)wins_of(comparison, side));
    interval_add_json(json, "wins_percent_interval", percent_won(comparison, side));
    summary_add_json(json, rules, &contender->summary);
}

cJSON *comparison_to_json(const struct comparison *comparison)
{
    static const char *const verdicts[] = {"undecided", "first", "second", "even"};
    const struct problem *problem = comparison->grading->problem;
    const int stronger = stronger_side(comparison);
    AUTO_JSON cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "format", COMPARE_FORMAT);
    json_add_text(json, "problem", problem->folder ? problem->name : NULL);
    json_add_text(json, "rules", problem->rules->spec.name);
    json_add_seed(json, "seed", comparison->seed);
    json_add_text(json, "verdict", comparison_failed(comparison) ? "failed" : verdicts[comparison->verdict]);
    json_add_text(json, "stronger", stronger < 0 ? NULL : comparison->side[stronger].name);
    json_add_rounded(json, "confidence", 100 - 100 * comparison->test.risk, 6);
    cJSON_AddNumberToObject(json, "games", (double)comparison->differences.count);
    cJSON_AddNumberToObject(json, "ties", (double)comparison->test.ties);
    cJSON_AddBoolToObject(json, "repetitive", comparison->repetitive);
    cJSON *sides = cJSON_AddArrayToObject(json, "entries");
    for (int side = 0; side < 2; side++)
        add_side(json_append_object(sides), comparison, side);
    return sides ? TAKE(json) : NULL;
}

static void write_failure(struct strbuf *out, const struct contender *contender)
{
    const struct result *result = &contender->result;
    if (result->verdict == VERDICT_AC)
        return;
    AUTO_STRBUF struct strbuf line = {0};
    strbuf_printf(&line, "%s got %s, so the two cannot be compared. %s", contender->name,
                  verdict_names[result->verdict], strbuf_text(&result->message));
    strbuf_add_char(out, '\n');
    text_add_wrapped(out, "", strbuf_text(&line));
    strbuf_add_text(out, strbuf_text(&result->details));
}

static void write_row(struct strbuf *out, const struct comparison *comparison, int side)
{
    const struct contender *contender = &comparison->side[side];
    const struct rules *rules = comparison->grading->problem->rules;
    const double margin = interval_of_mean(&contender->scores).high - contender->scores.mean;
    strbuf_printf(out, "%7s %11s %8s %9" PRIu64, format_number((double)wins_of(comparison, side)).text,
                  format_number(round(contender->scores.mean)).text,
                  isnan(margin) ? "-" : format_number(round(margin)).text,
                  (uint64_t)rules_face(rules, summary_max_tile(&contender->summary)));
    if (rules->spec.winning_tile)
        strbuf_printf(out, " %8.1f%%", summary_reach(&contender->summary, rules->spec.winning_tile));
    strbuf_printf(out, "  %s\n", contender->name);
}

static void write_conclusion(struct strbuf *out, const struct comparison *comparison)
{
    const struct sequential *test = &comparison->test;
    const struct kind *kind = comparison->grading->problem->kind;
    const int stronger = stronger_side(comparison), side = stronger > 0;
    const struct interval share = percent_won(comparison, side);
    const char *name = comparison->side[side].name, *unit = kind->has_tournaments ? "matches" : "games";
    const double confidence = 100 - 100 * test->risk;
    if (stronger >= 0)
        strbuf_printf(out, "%s is stronger, with %g%% confidence.", name, confidence);
    else if (comparison->verdict == SEQUENTIAL_EVEN)
        strbuf_printf(out, "They are even, with %g%% confidence.", confidence);
    else
        strbuf_add_text(out, "It is too close to call: raise --max-games to go further.");
    if (!test->wins && !test->losses) {
        strbuf_printf(out, " All %s %s were tied.", format_number((double)test->ties).text, unit);
        return;
    }
    strbuf_printf(out, " %s won %s of %s %s", stronger >= 0 ? "It" : name,
                  format_number((double)wins_of(comparison, side)).text,
                  format_number((double)comparison->differences.count).text, unit);
    if (test->ties)
        strbuf_printf(out, " and tied %s", format_number((double)test->ties).text);
    strbuf_printf(out, ". In the long run it would win %.1f%% to %.1f%% of those not tied.", share.low,
                  share.high);
    if (stronger >= 0 && (comparison->differences.mean < 0) == (kind->lower_is_better == side))
        strbuf_add_text(out, " Yet the mean score favours the other, whose wins were larger.");
    if (comparison->repetitive)
        strbuf_add_text(
            out, " But the same scores came again and again: nothing here is left to chance, so this is "
                 "one result repeated, and the confidence says nothing of other opponents.");
}

void comparison_write_text(struct strbuf *out, const struct comparison *comparison)
{
    const struct problem *problem = comparison->grading->problem;
    AUTO_STRBUF struct strbuf raw = {0};
    strbuf_printf(&raw, "Rules  %s, %s\nSeed   %" PRIu64 "\n", problem->rules->spec.name,
                  problem->kind->compared_as, comparison->seed);
    for (int side = 0; side < 2; side++)
        write_failure(&raw, &comparison->side[side]);
    if (!comparison_failed(comparison)) {
        strbuf_printf(&raw, "\n    Won  Mean score      +/-  Max tile%s  Name\n",
                      problem->rules->spec.winning_tile ? "  Win rate" : "");
        write_row(&raw, comparison, 0);
        write_row(&raw, comparison, 1);
        AUTO_STRBUF struct strbuf conclusion = {0};
        write_conclusion(&conclusion, comparison);
        strbuf_add_char(&raw, '\n');
        text_add_wrapped(&raw, "", strbuf_text(&conclusion));
    }
    text_add_clean(out, raw.data, raw.length);
    out->failed |= raw.failed;
}
