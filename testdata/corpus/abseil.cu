// Options: -std=c++17 -I$LIBS/include
#include <absl/container/fixed_array.h>
#include <absl/container/inlined_vector.h>
#include <absl/functional/any_invocable.h>
#include <absl/numeric/bits.h>
#include <absl/types/span.h>
#include <iostream>

int main() {
    absl::InlinedVector<int, 4> row{4, 5, 6};
    absl::FixedArray<int> fixed(2, 9);
    absl::AnyInvocable<int(int)> next = [](int x) { return x + 1; };
    std::cout << next(absl::MakeSpan(row).back()) << fixed[1] << absl::popcount(255u) << absl::countl_zero(1u);
}
