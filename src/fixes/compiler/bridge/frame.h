// Around the rules. gcc's spec file defines the macro, and clang needs nothing of that file.
#if defined(__CUDA_HDRFIX_BRIDGE) || defined(__clang__) && !defined(__INTEL_CLANG_COMPILER) && __clang_major__ > @CLANG_LIMIT@ && __clang_major__ <= @LAST_CLANG@
// Only there may __has_builtin be defined anew.
#pragma GCC system_header
@LINES@
#endif
