// With this hint, nvcc drops the GPU's call of a function that returns a class. libstdc++ 11 does without it.
//
// Rewrites for the GPU: array
// Fails without it: CUDA 11.8, gcc 16, c++17 --expt-relaxed-constexpr
//   #include <array>
//   __device__ void is_wrong();
//   __global__ void last() { std::array<int, 2> row{1, 2}; if (row.rbegin().base() != row.end()) is_wrong(); }
s/__gnu__::__const__/__gnu__::__unused__/
