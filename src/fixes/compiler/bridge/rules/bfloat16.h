// This macro has libstdc++ write a bf16 literal, which nvcc reads only if it knows C++23.
//
// Fails without it: CUDA 12.4, gcc 14, c++17
//   #include <limits>
#if !defined(__STDCPP_BFLOAT16_T__)
#undef __BFLT16_DIG__
#endif
