#include "stack.hpp"

int drain(int n)
{
    Stack<int, 4> s;
    int sum = 0;
    while (n-- > 0 && s.push(twice(n))) {
    }
    while (s.size)
        sum += s.pop();
    return sum;
}
