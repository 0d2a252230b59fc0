// The ways in which device code can use a class. In C++20, nvcc before 13.3 reuses the padding of A and
// Short, and gcc 16 and clang do not. Each line that must get an error ends in a comment that says so.
#include <cstddef>

struct A { A() = default; int a; char b; };
struct Short { Short() = default; short a; char b; };
struct Byte { char byte; };

struct Bits : Short { char bits : 2; double last; }; // stops
struct TwoBases : Short, Byte { double last; }; // stops
struct Virtual : virtual Short, virtual Byte { long own; }; // stops
class Private : A { char c; public: __device__ void set() { c = 1; } }; // stops
struct Behind : A { char c; }; // stops
struct Cast : A { char c; }; // stops
struct Variable : A { char c; }; // stops
struct Exported : A { char c; }; // stops
struct Hidden : A { char c; }; // stops
namespace { struct Unnamed : A { char c; }; } // stops
template <class T> struct OnlyOnDevice : T { char c; }; // stops
template <class F> struct OfLambda : A { char c; F function; }; // stops

template <int> struct Measured : A { char c; };
struct Agrees : A { int c; };
struct OnlyOnHost : A { char c; constexpr char get() const { return c; } };
struct Handle { OnlyOnHost *host; Behind *device; };

int Hidden(int);
__device__ Variable variable;
__device__ char exported(Exported *object) { return object->c; }

constexpr std::size_t size = sizeof(Measured<0>); // stops
constexpr std::size_t stride = 2 * size;
constexpr std::size_t on_host = sizeof(OnlyOnHost);
__device__ long offset =
    offsetof(Measured<1>, c); // stops
template <class T> __device__ int size_of() { return sizeof(T); } // stops
template <class T> __global__ void measure(int *n) { *n = sizeof(T); } // stops
template <class F> __global__ void apply(OfLambda<F> *holder) { holder->function(holder->c); }
template <class T> __host__ __device__ char read(T &object) { return object.c; }

__global__ void members(Bits *bits, TwoBases *two, Virtual *bases, Private *hidden, Handle handle, Agrees *agrees) {
    bits->bits = two->byte = bases->byte = handle.device->c = agrees->c = 1;
    hidden->set();
}

__global__ void __launch_bounds__(32) names(OnlyOnDevice<A> *late, struct Hidden *hidden, Unnamed *unnamed, void *raw) {
    late->c = hidden->c = unnamed->c = static_cast<Cast *>(raw)->c = 1;
}

extern "C" __global__ void numbers(int *n) {
    n[0] = stride + size_of<Measured<2>>();
    if (sizeof(Measured<3>) == 8) // stops
        n[1] = 1;
    struct Local : A { char c; }; // stops
    reinterpret_cast<Local *>(n)->c = 1;
}

int main() {
    auto nothing = [] __device__(int) {};
    apply<<<1,
        1>>>(static_cast<OfLambda<decltype(nothing)> *>(nullptr));
    measure<Measured<4>><<<1, 1>>>(nullptr);
    OnlyOnHost object{};
    return object.get() + read(object) + on_host + sizeof(OnlyOnHost);
}
