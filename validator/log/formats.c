/*
 * The table of log formats. Formats of raw bytes come first, because the reader starts to decode a log when
 * it reaches the first text format. text_parser accepts every log, so it comes last.
 */
#include "validator/log/format.h"

// clang-format off
#define LOG_PARSERS(X) \
    X(binary_parser) \
    X(verse_parser) \
    X(league_parser) \
    X(steps_parser) \
    X(text_parser)
// clang-format on

#define DECLARATION(name) extern const struct log_parser name;
#define ENTRY(name) &(name),

LOG_PARSERS(DECLARATION)

const struct log_parser *const log_parsers[] = {LOG_PARSERS(ENTRY) NULL};
