#include "stack.hpp"

int main(int argc, char **)
{
    Stack<int, 4> a;
    Stack<char, 2> b;
    for (int i = 0; i < 5 + argc; i++)
        if (a.push(i) && b.push(char(i)))
            a.pop();
    auto odd = [](int v) { return v % 2 != 0 || v < 0; };
    return odd(drain(a.size)) && b.pop() == 77;
}
