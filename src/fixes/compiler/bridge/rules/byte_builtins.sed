// The GPU lacks these builtins, and nvcc silently drops a call of one. Each libstdc++ uses them in more algorithms.
//
// Rewrites for the GPU: array bits/ranges_algobase.h bits/ranges_util.h bits/stl_algo.h bits/stl_algobase.h
// Fails without it: CUDA 12.9, gcc 15, c++20 --expt-relaxed-constexpr
//   #include <algorithm>
//   __device__ void is_wrong();
//   __global__ void look() { char text[] = "ab"; if (std::find(text, text + 2, 'b') != text + 1) is_wrong(); }
s/__builtin_\(memmove\|memchr\|memcmp\)(/__cuda_hdrfix_\1(/g
