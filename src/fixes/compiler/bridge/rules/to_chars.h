// nvcc miswrites this template of <charconv> for the host once it is instantiated, so these are
// its results.
//
// Fails without it: CUDA 12.0, gcc 15, c++17
//   #include <charconv>
//   void print(char *text) { std::to_chars(text, text + 9, 42); }
#if __CUDA_HDRFIX_NVCC < 1204
namespace std { namespace __detail {
template <class> struct __to_chars_unsigned_type;
#define __CUDA_HDRFIX_WIDEN(from, to) __extension__ template <> struct __to_chars_unsigned_type<from> { typedef unsigned to type; };
#define __CUDA_HDRFIX_WIDEN_BOTH(from, to) __CUDA_HDRFIX_WIDEN(signed from, to) __CUDA_HDRFIX_WIDEN(unsigned from, to)
__CUDA_HDRFIX_WIDEN(char, int) __CUDA_HDRFIX_WIDEN_BOTH(char, int) __CUDA_HDRFIX_WIDEN_BOTH(short, int)
__CUDA_HDRFIX_WIDEN_BOTH(int, int) __CUDA_HDRFIX_WIDEN_BOTH(long, long) __CUDA_HDRFIX_WIDEN_BOTH(long long, long)
__CUDA_HDRFIX_WIDEN_BOTH(__int128, __int128)
#undef __CUDA_HDRFIX_WIDEN
#undef __CUDA_HDRFIX_WIDEN_BOTH
} }
#endif
