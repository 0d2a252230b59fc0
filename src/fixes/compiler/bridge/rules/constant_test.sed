// On the GPU, nvcc silently drops the code around this builtin. It only opens short cuts, so "no" is always right.
//
// Rewrites for the GPU: bits/stl_iterator_base_funcs.h
// Fails without it: CUDA 12.9, gcc 15, c++17 --expt-relaxed-constexpr
//   #include <iterator>
//   __device__ void is_wrong();
//   __global__ void step(int *row) { int *at = row; std::advance(at, 2); if (at - row != 2) is_wrong(); }
s/__builtin_constant_p(/!__alignof(/g
