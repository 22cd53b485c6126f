/* Numbers, as messages show them. */
#pragma once

struct formatted {
    char text[48];
};

/* "1,350,000", "12.5" or "0.25": use as format_number(x).text within one call. */
struct formatted format_number(double value);
/* "1,109.6", or "85" for a whole number. Rounded down, as the summary's average is. */
struct formatted format_tenths(double value);
/* "512 bytes", "3 KB" or "64.5 MB". */
struct formatted format_size(double bytes);
