#include "validator/audit/tests.h"

#include <math.h>
#include <stdarg.h>

bool weighing_add(struct weighing *weighing, double evidence)
{
    const int part = weighing->count++;
    weighing->parts[part] = evidence;
    if (evidence > weighing->parts[weighing->strongest])
        weighing->strongest = part;
    return weighing->strongest == part && evidence > 0;
}

bool weighing_add_bet(struct weighing *weighing, const struct bet *bet)
{
    weighing->failed |= bet->strata.failed;
    return weighing_add(weighing, bet_evidence(bet));
}

bool weighing_add_spread(struct weighing *weighing, const struct spread *spread)
{
    weighing->failed |= spread->groups.failed;
    return weighing_add(weighing, spread_evidence(spread));
}

void weighing_say(struct weighing *weighing, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(weighing->message, sizeof weighing->message, format, arguments);
    va_end(arguments);
}

const char *seen_in(char out[160], double hits, double draws, double expected_share, const char *noun)
{
    const int digits = fabs(hits / draws - expected_share) < 0.005 ? 2 : 1;
    snprintf(out, 160, "in %.0f of %.0f %s (%.*f%%), where %.*f%% is expected", hits, draws, noun, digits,
             100 * hits / draws, digits, 100 * expected_share);
    return out;
}
