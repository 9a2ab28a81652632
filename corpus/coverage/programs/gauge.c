/* Loops, a switch, macros, skipped lines and unused functions. */
#include "gauge.h"

#define SQUARE(x) ((x) * (x))
#define LIMIT(x, hi) ((x) > (hi) ? (hi) : SQUARE(x))

static int never_called(int v)
{
    return v ? 1 : 2;
}

static int band(int v)
{
    switch (v % 4) {
    case 0:
        return 10;
    case 1:
    case 2:
        v++;
        break;
    default:
        v = -v;
    }
#ifdef GAUGE_TRACE
    v += 1000;
#endif
    return v;
}

int in_range(int v, int lo, int hi)
{
#ifdef EDIT
    if (lo > hi)
        return 0;
#endif
    if ((v >= lo && v <= hi) || v == 99)
        return 1;
    return 0;
}

int main(int argc, char **argv)
{
    int sum = 0;
    (void)argv;
    for (int i = 0; i < 12 + argc; i++) {
        if (!in_range(i, 2, 9))
            continue;
        sum += LIMIT(band(i), 7) + gauge_abs(i - 5);
    }
    return gauge_scale(sum) == 12345;
}
