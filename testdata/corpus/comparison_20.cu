// Options: -std=c++20
#include <compare>
#include <iostream>
#include <span>
#include <string>
#include <vector>

struct Cursor {
    std::vector<int>::iterator at;
    auto operator<=>(const Cursor &) const = default;
};

int main() {
    std::vector<int> row(3);
    std::string word = "ab";
    std::span<int> view(row);
    std::cout << (Cursor{row.begin()} < Cursor{row.end()}) << std::is_gt(word.end() <=> word.begin()) << std::is_eq(view.begin() <=> view.begin())
              << std::is_lt(row.cbegin() <=> row.end()) << std::is_lt(row.rbegin() <=> row.rend()) << std::three_way_comparable<std::string::iterator>;
}
