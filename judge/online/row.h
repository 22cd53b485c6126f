/*
 * Reading JSON that the judge itself made, such as a row of the store or a job's order. The object may be
 * NULL, and a key that is absent or null gives 0, NaN, NULL or false.
 */
#pragma once

#include "validator/support/json.h"

int64_t row_int(const cJSON *row, const char *key);
double row_number(const cJSON *row, const char *key);
const char *row_text(const cJSON *row, const char *key);
bool row_flag(const cJSON *row, const char *key);
bool row_is(const cJSON *row, const char *key, const char *text);

#define FOREACH_ROW(row, rows) for (cJSON * (row) = (rows) ? (rows)->child : NULL; (row); (row) = (row)->next)

/* Copies these keys, which end with NULL. One that is absent becomes null. */
void row_copy(cJSON *to, const cJSON *from, const char *const *keys);
#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})
