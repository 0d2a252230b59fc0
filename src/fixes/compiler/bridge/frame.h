// Around the rules. gcc's spec file defines the first macro. The second comes with the options that name
// that file, and so tells under clang that the scripts before nvcc's front ends are in force.
#if defined(__CUDA_HDRFIX_BRIDGE) || defined(__CUDA_HDRFIX_END) && defined(__clang__) && !defined(__INTEL_CLANG_COMPILER) && __clang_major__ > @CLANG_LIMIT@ && __clang_major__ <= @LAST_CLANG@
// Only there may __has_builtin be defined anew.
#pragma GCC system_header
@LINES@
#endif
