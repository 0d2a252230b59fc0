// clang includes the header twice. Nothing here reaches a program that does not use it, and nothing
// collides with a project's own definition of the same function.
#if defined(__GLIBCXX__) && __cplusplus >= 201103L && !defined(__CUDA_HDRFIX_ASSERTIONS)
#define __CUDA_HDRFIX_ASSERTIONS
// From release 20 on, clang's own function for a failed check calls abort, which the GPU lacks.
__attribute__((device, noreturn)) inline void __cuda_hdrfix_abort() __asm__("abort");
__attribute__((device, noreturn)) inline void __cuda_hdrfix_abort() { __builtin_trap(); }
#if !defined(__CLANG_CUDA_WRAPPERS_BITS_CPP_CONFIG)
namespace std {
template <class... _Report>
__attribute__((device, noreturn)) void __glibcxx_assert_fail(_Report...) noexcept { __builtin_trap(); }
}
#endif
#endif
