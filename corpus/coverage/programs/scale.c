#include "gauge.h"

int gauge_scale(int v)
{
    while (v > 100 && v % 7 != 0)
        v /= 2;
#ifdef EDIT
    for (int i = 0; i < 2; i++)
        v += i;
#endif
    return v * gauge_sign(v);
}
