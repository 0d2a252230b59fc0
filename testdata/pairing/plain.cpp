// The half of the program that nvcc never sees.
#include <random>
#include <stdexcept>

#include "facts.h"

// It is a kernel, so this links only if both compilers mangle its name alike.
void measure(Padded *, std::array<double, 4> *, std::tuple<char, long> *, std::complex<float> *, std::chrono::seconds *, Hash *);

bool has_kernel() {
    auto volatile address = &measure;
    return address != nullptr;
}

Hash plain_facts() { return FACTS; }

double plain_random() {
    std::mt19937 wide(7);
    std::minstd_rand odd(7);
    return std::uniform_real_distribution<>()(wide) + std::uniform_real_distribution<>()(odd);
}

std::unique_ptr<Table> extended(Table table, const std::function<std::optional<int>(Padded)> &pick) {
    if (table.empty()) throw std::length_error("thrown across");
    table["row"].emplace_back(*pick({{'a', 1.0}, 40, {{}, 'b', 2}}));
    return std::make_unique<Table>(std::move(table));
}
