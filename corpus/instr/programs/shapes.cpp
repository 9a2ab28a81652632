// Virtual calls, for vtable value profiles.
struct Shape {
    virtual int corners() const = 0;
};

struct Triangle : Shape {
    int corners() const override { return 3; }
};

struct Square : Shape {
    int corners() const override { return 4; }
};

int main()
{
    const Triangle triangle;
    const Square square;
    const Shape *volatile shapes[] = {&triangle, &square, &square};
    int total = 0;
    for (const Shape *shape : shapes) {
        total += shape->corners();
    }
    return total == 11 ? 0 : 1;
}
