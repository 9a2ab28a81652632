static inline int gauge_abs(int v)
{
    return v < 0 ? -v : v;
}
static inline int gauge_sign(int v)
{
    return v < 0 ? -1 : v > 0;
}
int gauge_scale(int v);
