// For clang 5 and later, glibc 2.40 checks buffers with overloads that nvcc cannot read. Its earlier
// checks, which an older clang still gets, work at run time.
//
// Fails without it: CUDA 12.9, clang 23, c++17 -O2 -D_FORTIFY_SOURCE=3
//   #include <cstring>
#if defined(__clang__) && defined(_FORTIFY_SOURCE) && !defined(_SYS_CDEFS_H) && __has_include(<gnu/libc-version.h>)
#define _SYS_CDEFS_H 1
#include <features.h>
#undef _SYS_CDEFS_H
#pragma push_macro("__clang_major__")
#pragma push_macro("__glibc_clang_prereq")
#undef __clang_major__
#undef __glibc_clang_prereq
#define __glibc_clang_prereq(major, minor) 1
#include <sys/cdefs.h>
#pragma pop_macro("__glibc_clang_prereq")
#pragma pop_macro("__clang_major__")
#endif
