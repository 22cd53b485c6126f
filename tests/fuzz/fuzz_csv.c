/* Any bytes are refused or are a table. Written again, it has no formula and the same shape. */
#include <stdint.h>
#include <string.h>

#include "validator/support/csv.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_no_formula(const char *text)
{
    for (const char *at = text; (at = strpbrk(at, "=@")); at++) {
        const char *before = at;
        while (before > text && strchr(" \"", before[-1]))
            before--;
        if (before == text || strchr(",;\t\n", before[-1]))
            abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    AUTO_CSV struct csv csv = {0}, again = {0};
    struct error error;
    if (!csv_parse((const char *)data, size, &csv, &error))
        return 0;
    AUTO_STRBUF struct strbuf out = {0};
    struct csv_writer writer = {.out = &out};
    strbuf_add_text(&out, "sep=,\r\n");
    for (size_t i = 0; i < csv.count; i++) {
        double value;
        for (int column = 0; column < csv.row[i].count; column++)
            csv_add_text(&writer, csv.row[i].cell[column]);
        if (csv_number(csv.row[i].cell[0], &value) && !strpbrk(csv.row[i].cell[0], "0123456789"))
            abort();
        csv_add_text(&writer, "end");
        csv_end_row(&writer);
    }
    check_no_formula(out.data);
    if (!csv_parse(out.data, out.length, &again, &error)) {
        if (!strstr(error.message, "limit"))
            abort();
        return 0;
    }
    if (again.count != csv.count)
        abort();
    for (size_t i = 0; i < csv.count; i++)
        if (again.row[i].count != csv.row[i].count + 1)
            abort();
    return 0;
}
