// From clang 19 on these hints may stand on a class, where nvcc does not read them. They change no code.
//
// Fails without it: CUDA 12.9, clang 23, c++17
//   template <class> class _Nullable Handle;
#if defined(__clang__)
#define _Nullable
#define _Nonnull
#define _Null_unspecified
#endif
