/* Has inlining, recursion, an indirect call, and loops that the optimiser copies. */
typedef int (*order)(int, int);

static int ascending(int a, int b)
{
    return a < b;
}

static void swap(int *a, int *b)
{
    const int kept = *a;
    *a = *b;
    *b = kept;
}

int partition(int *items, int low, int high, order before)
{
    int next = low;
    for (int i = low; i < high; i++) {
        if (before(items[i], items[high])) {
            swap(&items[next++], &items[i]);
        }
    }
    swap(&items[next], &items[high]);
    return next;
}

/* NOLINTNEXTLINE(misc-no-recursion): that is what is being profiled */
void quicksort(int *items, int low, int high, order before)
{
    if (low < high) {
        const int pivot = partition(items, low, high, before);
        quicksort(items, low, pivot - 1, before);
        quicksort(items, pivot + 1, high, before);
    }
}

int main(int argc, char **argv)
{
    int items[64];
    for (int i = 0; i < 64; i++) {
        items[i] = (i * 37 + argv[0][0]) % 64;
    }
    quicksort(items, 0, 63, ascending);
    return items[argc & 63] > 63;
}
