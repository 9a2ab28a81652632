/* Has one of everything that a profile records: loops, a local function, an
 * indirect call, copies of several sizes and a decision for MC/DC. */
#include <stddef.h>

int twice(int value);
int in_range(int value, int low, int high);
void copy(char *to, const char *from, size_t size);

static int negate(int value)
{
    return -value;
}

int main(void)
{
    static int (*volatile const steps[])(int) = {twice, negate, twice};
    char from[32] = "profile";
    char to[32];
    int total = 0;

    for (int i = 0; i < 30; i++) {
        total += steps[i % 3](i);
        total += in_range(i, 5, 20);
        copy(to, from, i % 5 == 0 ? 32 : 8);
    }
    return total == 0;
}
