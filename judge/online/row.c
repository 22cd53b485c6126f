#include "judge/online/row.h"

#include <math.h>
#include <string.h>

double row_number(const cJSON *row, const char *key)
{
    return cJSON_GetNumberValue(json_get(row, key));
}

int64_t row_int(const cJSON *row, const char *key)
{
    const double number = row_number(row, key);
    return fabs(number) <= 0x1p53 ? (int64_t)number : 0;
}

const char *row_text(const cJSON *row, const char *key)
{
    return cJSON_GetStringValue(json_get(row, key));
}

bool row_flag(const cJSON *row, const char *key)
{
    return cJSON_IsTrue(json_get(row, key));
}

bool row_is(const cJSON *row, const char *key, const char *text)
{
    const char *own = row_text(row, key);
    return own && strcmp(own, text) == 0;
}

void row_copy(cJSON *to, const cJSON *from, const char *const *keys)
{
    for (; *keys; keys++)
        cJSON_AddItemToObject(to, *keys, cJSON_Duplicate(json_get(from, *keys), true) ?: cJSON_CreateNull());
}
