// What nvcc's device pass, its host pass and a plain C++ compiler must agree on.
// unique_ptr and optional are left out: nvcc and a supported g++ disagree on one trait of each.
#include <array>
#include <atomic>
#include <chrono>
#include <complex>
#include <cstddef>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <unordered_map>
#include <variant>
#include <vector>

struct Empty {};
struct Padded { std::pair<char, double> pair; std::optional<short> maybe; std::tuple<Empty, char, int> row; };
enum class Small : unsigned char {};

using Hash = unsigned long long;

template <class... Numbers> constexpr Hash fold(Numbers... numbers) {
    Hash hash = 1;
    ((hash = hash * 1000003 + Hash(numbers)), ...);
    return hash % 1000000007;
}

template <class T> constexpr Hash traits = fold(
    sizeof(std::decay_t<T>), alignof(std::decay_t<T>), std::is_array_v<T>, std::is_pointer_v<T>, std::is_const_v<T>,
    std::is_function_v<T>, std::is_reference_v<T>, std::is_object_v<T>, std::is_member_pointer_v<T>, std::rank_v<T>,
    std::is_floating_point_v<T>, std::is_empty_v<T>, std::is_trivially_copyable_v<T>, std::is_standard_layout_v<T>,
    std::is_nothrow_move_constructible_v<T>, std::is_convertible_v<T, long>, std::is_convertible_v<const char *, T>,
    std::is_invocable_v<T, int>, std::is_same_v<std::remove_cv_t<std::remove_reference_t<T>>, T>);

template <class... Types> constexpr Hash of_all = fold(traits<Types>...);

constexpr Hash FACTS = of_all<
    Empty, Padded, Small, double, const int, int[2][3], int &&, int (*)(int), int(int), int Empty::*,
    std::array<short, 3>, std::atomic<long>, std::chrono::milliseconds, std::complex<double>,
    std::deque<int>, std::function<int(int)>, std::map<int, int>, std::pair<int, long>, std::shared_ptr<int>,
    std::string, std::string_view, std::tuple<>, std::tuple<char, long, Empty>, std::weak_ptr<int>,
    std::unordered_map<int, int>, std::variant<char, double>, std::vector<bool>, std::vector<int>::iterator>;

using Table = std::map<std::string, std::vector<std::variant<int, std::string>>>;

// These cross from one compiler's object file to the other's.
Hash plain_facts();
double plain_random();
std::unique_ptr<Table> extended(Table table, const std::function<std::optional<int>(Padded)> &pick);
bool has_kernel();
