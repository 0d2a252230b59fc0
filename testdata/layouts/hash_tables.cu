// Prints the sizes, traits and results of what the bridge rewrites for CUDA 12.9. It is plain C++ too.
#include <algorithm>
#include <cstdio>
#include <memory_resource>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

struct Hash { std::size_t operator()(int key) const { return key; } };
struct MayThrow : Hash { MayThrow() {} };
struct NeedsArgument : Hash { NeedsArgument(int) {} };
struct Stateful : Hash { int seed; char tail; };
struct Final final : Hash {};
template <class T> struct Derived : T { char last; };

template <class T> void describe() {
    std::printf("%zu %zu %d%d%d%d%d%d\n", sizeof(T), sizeof(Derived<T>), std::is_default_constructible_v<T>,
                std::is_nothrow_default_constructible_v<T>, std::is_nothrow_move_constructible_v<T>,
                std::is_nothrow_move_assignable_v<T>, std::is_trivially_copyable_v<T>, std::is_standard_layout_v<T>);
}

template <class... Hashes> void describe_tables() {
    (describe<std::unordered_map<int, int, Hashes>>(), ...);
    (describe<std::unordered_multiset<int, Hashes>>(), ...);
    (describe<typename std::unordered_set<int, Hashes>::local_iterator>(), ...);
}

int main() {
    describe_tables<std::hash<int>, MayThrow, NeedsArgument, Stateful, Final>();

    std::unordered_map<std::string, int> words;
    std::unordered_set<int, Stateful> seeded;
    std::unordered_set<int, NeedsArgument> given(4, NeedsArgument(1));
    std::pmr::unordered_map<int, int> pooled;
    words["four"] = pooled[1] = 4;
    seeded.insert(3);
    given.insert(2);
    std::printf("%d %d %zu; ", words["four"], seeded.hash_function().seed, seeded.size() + given.size() + pooled.size());

    std::vector<int> row{1, 2, 3, 4};
    auto is_odd = [](int number) { return number % 2 == 1; };
    std::stable_partition(row.begin(), row.end(), is_odd);
    std::printf("%d %d %d %d\n", std::all_of(row.begin(), row.end(), is_odd), *std::find_if_not(row.begin(), row.end(), is_odd),
                std::is_partitioned(row.begin(), row.end(), is_odd), row[1]);
}
