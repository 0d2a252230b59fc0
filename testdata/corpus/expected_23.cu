// Options: -std=c++23
#include <expected>
#include <iostream>
#include <ranges>
#include <utility>
#include <vector>

enum class Fault { none, some };

int main() {
    std::expected<int, Fault> result = std::unexpected(Fault::some);
    for (auto [index, value] : std::views::enumerate(std::vector{7, 8})) std::cout << index << value;
    std::cout << result.value_or(3) << std::to_underlying(result.error());
}
