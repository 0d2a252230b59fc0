// This macro has libstdc++ write a bf16 literal, which nvcc does not read.
//
// Fails without it: CUDA 12.4, gcc 14, c++17
//   #include <limits>
#undef __BFLT16_DIG__
