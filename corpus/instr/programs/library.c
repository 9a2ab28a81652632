#include <stddef.h>
#include <string.h>

int twice(int value)
{
    return 2 * value;
}

int in_range(int value, int low, int high)
{
    if (value == 0 || (value >= low && value <= high)) {
        return 1;
    }
    return 0;
}

void copy(char *to, const char *from, size_t size)
{
    memcpy(to, from, size);
}
