// Options: -std=c++20
#include <algorithm>
#include <iostream>
#include <ranges>
#include <span>
#include <string>
#include <vector>

template <std::integral Number> __global__ void twice(Number *x) { *x *= 2; }
template __global__ void twice(int *);

int main() {
    std::vector<int> row{5, 2, 4, 1};
    std::ranges::sort(row);
    for (int number : std::views::transform(std::views::filter(row, [](int x) { return x % 2; }), [](int x) { return x * x; }))
        std::cout << number;
    std::cout << *std::ranges::max_element(std::span(row)) << (row < std::vector<int>{9}) << std::string("abc").starts_with('a');
}
