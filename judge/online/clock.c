#include "judge/online/clock.h"

#include "validator/support/seconds.h"

int64_t clock_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

struct clock_text clock_text(int64_t moment)
{
    struct clock_text out = {0};
    struct tm parts;
    if (gmtime_r(&(time_t){moment / 1000}, &parts))
        strftime(out.text, sizeof out.text, "%Y-%m-%dT%H:%M:%SZ", &parts);
    return out;
}

struct timespec clock_after(double seconds)
{
    const double then = seconds_now() + seconds;
    const time_t whole = (time_t)then;
    return (struct timespec){whole, (long)((then - (double)whole) * 1e9)};
}
