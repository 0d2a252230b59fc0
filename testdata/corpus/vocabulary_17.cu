// Options: -std=c++17
#include <any>
#include <charconv>
#include <filesystem>
#include <iostream>
#include <memory_resource>
#include <numeric>
#include <optional>
#include <random>
#include <variant>
#include <vector>

int main() {
    std::variant<int, std::string> either = "word";
    std::pmr::vector<int> row{4, 6};
    char digits[16] = {};
    std::to_chars(digits, digits + 15, std::gcd(row[0], row[1]));
    std::mt19937_64 source(2);
    std::visit([](auto &value) { std::cout << value; }, either);
    std::cout << digits << std::any_cast<int>(std::any(7)) << std::optional<int>().value_or(5)
              << std::filesystem::path("a/b.cu").extension() << (std::uniform_real_distribution<>()(source) < 1);
}
