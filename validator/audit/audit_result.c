#include "validator/audit/tests.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

bool audit_result_add(struct audit_result *result, double evidence)
{
    const int part = result->count++;
    result->parts[part] = evidence;
    if (evidence > result->parts[result->strongest])
        result->strongest = part;
    return result->strongest == part && evidence > 0;
}

bool audit_result_add_bet(struct audit_result *result, const struct bet *bet)
{
    result->failed |= bet->strata.failed;
    return audit_result_add(result, bet_evidence(bet));
}

bool audit_result_add_spread(struct audit_result *result, const struct spread *spread)
{
    result->failed |= spread->groups.failed;
    return audit_result_add(result, spread_evidence(spread));
}

void audit_result_describe(struct audit_result *result, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result->message, sizeof result->message, format, arguments);
    va_end(arguments);
    result->fact_length = strlen(result->message);
}

void audit_result_advise(struct audit_result *result, const char *format, ...)
{
    char advice[FINDING_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(advice, sizeof advice, format, arguments);
    va_end(arguments);
    const size_t room = sizeof result->message - result->fact_length;
    snprintf(result->message + result->fact_length, room, " %.*s", (int)room, advice);
}

const char *seen_in(char out[160], double hits, double draws, double expected_share, const char *noun)
{
    const int digits = fabs(hits / draws - expected_share) < 0.005 ? 2 : 1;
    snprintf(out, 160, "in %.0f of %.0f %s (%.*f%%), where %.*f%% is expected", hits, draws, noun, digits,
             100 * hits / draws, digits, 100 * expected_share);
    return out;
}
