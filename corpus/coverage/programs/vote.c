/* MC/DC: several decisions in a function, one through a macro, one with a constant. */
#define BOTH(a, b) ((a) && (b))

int majority(int a, int b, int c)
{
    return (a && b) || (a && c) || (b && c);
}

int veto(int a, int b, int c)
{
    if (BOTH(a, b) || c)
        return a && 1;
    return !a || !c;
}

int main(void)
{
    int n = 0;
    for (int i = 0; i < 7; i++)
        n += majority(i & 1, i & 2, i & 4) + veto(i & 4, i & 1, i & 2);
    return n == 100;
}
