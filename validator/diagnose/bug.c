#include "validator/diagnose/mistakes.h"
#include "validator/support/format.h"

static void add_list(struct strbuf *out, unsigned chosen, const char *const names[BOARD_SIDE])
{
    for (int i = 0, count = cells_count(chosen); i < count; i++)
        strbuf_printf(out, "%s%s", format_separator(i, count, " and "), names[cells_select(chosen, i)]);
}

static void add_scope(struct strbuf *out, struct scope scope)
{
    const bool rows = scope.directions & (1 << LEFT | 1 << RIGHT);
    const bool columns = scope.directions & (1 << UP | 1 << DOWN);
    strbuf_add_text(out, " This shows only");
    if (scope.directions != ALL_FOUR) {
        strbuf_add_text(out, " when sliding ");
        add_list(out, scope.directions,
                 (const char *const[]){direction_name(0), direction_name(1), direction_name(2),
                                       direction_name(3)});
    }
    if (scope.lines != ALL_FOUR) {
        strbuf_printf(out, "%s in the ", scope.directions == ALL_FOUR ? "" : ", and only");
        add_list(out, scope.lines, (const char *const[]){"first", "second", "third", "fourth"});
        strbuf_printf(out, " %s%s%s", rows ? "row from the top" : "", rows && columns ? " or " : "",
                      columns ? "column from the left" : "");
    }
    strbuf_add_char(out, '.');
}

bool bug_apply(const struct bug *bug, struct variant *variant, struct strbuf *advice)
{
    const struct mistake *mistake = bug->mistake;
    struct strbuf unwanted = {.failed = true}; /* which takes nothing in */
    advice = advice ? advice : &unwanted;
    if ((mistake->games && !(mistake->games >> variant->spec.game & 1)) ||
        (mistake->shape && !mistake->shape(variant, bug->form, advice)))
        return false;
    variant->quirks |= mistake->quirks;
    for (int direction = 0; direction < DIRECTIONS; direction++)
        for (int line = 0; line < BOARD_SIDE; line++)
            if (bug->scope.directions >> direction & bug->scope.lines >> line & 1)
                variant->line[direction][line] |= mistake->line;
    strbuf_add_text(advice, mistake->advice);
    if (!scope_is_everywhere(bug->scope))
        add_scope(advice, bug->scope);
    return true;
}
