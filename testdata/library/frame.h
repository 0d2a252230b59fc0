// Around the cases of the other files here, which tests/real/library.rs turns into CUDA files.
// A case is one line, and returns true. `n` is 3, and `a` holds 1 to 5. A line such as
// `@ host 17, kernel 20` gives the first dialect in which the cases after it run in each place.
#include <cstdio>

struct Empty {};
struct Twice { constexpr int operator()(int x) const { return 2 * x; } };
struct Odd { constexpr bool operator()(int x) const { return x % 2; } };
struct Point { int x, y; constexpr int sum() const { return x + y; } };

#define GIVEN int a[5] = {n - 2, n - 1, n, n + 1, n + 2}, b[10] = {}, *const end = a + 5; (void)b; (void)end;

static int wrong, run;
static bool tell(const char *place, int line, bool is_right) {
    if (!is_right) std::printf("%s gives a wrong value at cases.cu:%d:\n", place, line);
    wrong += !is_right;
    return ++run;
}

static bool on_gpu(void (*kernel)(int, bool *), int line) {
    bool *is_right;
    if (cudaMallocManaged(&is_right, 1) != cudaSuccess) return false;
    *is_right = false;
    kernel<<<1, 1>>>(3, is_right);
    return tell("the GPU", line, cudaDeviceSynchronize() == cudaSuccess && *is_right);
}

// With `n` known, nvcc works most cases out by itself, so the PTX of `folded_` shows a wrong value without a GPU.
static volatile int three = 3;
#define HOST(line, ...) bool host_##line(int n) { GIVEN __VA_ARGS__ } \
    static bool host_ran_##line = tell("the host", line, host_##line(three));
#define KERNEL(line, ...) __device__ bool device_##line(int n) { GIVEN __VA_ARGS__ } \
    __global__ void kernel_##line(int n, bool *is_right) { *is_right = device_##line(n); } \
    extern "C" __global__ void folded_##line(bool *is_right) { *is_right = device_##line(3); } \
    static bool (*launch_##line)() = launches[kernels++] = [] { return on_gpu(kernel_##line, line); };

static bool (*launches[999])();
static int kernels;

int main() {
    int launched = 0;
    while (launched < kernels && launches[launched]()) launched++;
    std::printf("%d of %d values are wrong; %d of %d kernels ran\n", wrong, run, launched, kernels);
    return wrong;
}
