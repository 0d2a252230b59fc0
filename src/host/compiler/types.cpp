// Two compilers may share a program only if they agree on these facts, which end up in the assembly.
#include <any>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <iosfwd>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <unordered_map>
#include <variant>
#include <vector>

#define FACT(name, ...) __asm__ volatile("// fact: " name " is %c0" : : "i"(__VA_ARGS__));

// A type's size shows less than where it puts its neighbours.
struct Empty { ~Empty() {} };
template <class Type> struct After : Empty { Type member; char last; };
template <class Type> struct Derived : Type { char last; };
#define TYPE(...) \
    FACT("the size of " #__VA_ARGS__, sizeof(__VA_ARGS__)) \
    FACT("the alignment of " #__VA_ARGS__, alignof(__VA_ARGS__)) \
    FACT("the place of " #__VA_ARGS__ " after an empty base", __builtin_offsetof(After<__VA_ARGS__>, member)) \
    FACT("the size of a class derived from " #__VA_ARGS__, sizeof(Derived<__VA_ARGS__>)) \
    FACT("trivial copying of " #__VA_ARGS__, int(std::is_trivially_copy_constructible<__VA_ARGS__>::value))

void facts() {
    TYPE(std::any)
    TYPE(std::atomic<long double>)
    TYPE(std::condition_variable)
    TYPE(std::deque<int>)
    TYPE(std::list<int>)
    TYPE(std::map<int, int>)
    TYPE(std::optional<double>)
    TYPE(std::optional<Empty>)
    TYPE(std::pair<int, char>)
    TYPE(std::shared_ptr<int>)
    TYPE(std::string)
    TYPE(std::tuple<Empty, char, double>)
    TYPE(std::unordered_map<int, int>)
    TYPE(std::variant<char, double>)
    TYPE(std::variant<Empty, int>)
    TYPE(std::vector<bool>)
    TYPE(std::vector<int>)
}
