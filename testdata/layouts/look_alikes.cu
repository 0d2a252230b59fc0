// Lines of a program that look like those which the bridge rewrites in libstdc++.
#include <compare>
#include <cstdio>
#include <string>

const char *source = R"(
static constexpr int
operator()(int x)
)";

struct Text {
    typedef int size_type;
    int substr(size_type) const & { return 1; }
    int
    substr(size_type __pos) &&
    { return __pos; }
};

int main() { std::printf("%s%d\n", source, Text().substr(2)); }
