// Options: -std=c++17 --expt-relaxed-constexpr -I$CUTLASS/include
#include <cstdio>
#include <cute/layout.hpp>
#include <cutlass/array.h>
#include <cutlass/numeric_conversion.h>

__global__ void narrow(cutlass::half_t *to, const float *from) { *to = cutlass::NumericConverter<cutlass::half_t, float>()(*from); }

int main() {
    auto layout = cute::make_layout(cute::make_shape(4, cute::Int<8>{}));
    std::printf("%d %g", int(layout(2, 3)), float(cutlass::half_t(1.5f)));
}
