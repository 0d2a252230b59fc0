/* cuda-hdrfix stamp, format 2 */
/* To undo: cuda-hdrfix revert */
/* original sha256: 7eaf274b523be322ea94784b6c6b27e9e3d6b32b390145ceb9f260a0fab2aa79 */
/* fix: host-compiler */
#if defined(__CUDACC__) && defined(__CUDA_HDRFIX_DEFAULT)
struct __cuda_hdrfix_default_14299a187253d42b;
#if defined(__clang__)
enum { __cuda_hdrfix_clang = __clang_major__ * 10000 + __clang_minor__ * 100 + __clang_patchlevel__ + 0 * __cplusplus };
#else
enum { __cuda_hdrfix_gnu = __GNUC__ * 10000 + __GNUC_MINOR__ * 100 + __GNUC_PATCHLEVEL__ + 0 * __cplusplus };
#endif
#endif
/* fix: newer-gcc */
#if defined(__NVCC__) && defined(__CUDACC__) && defined(__cplusplus) && defined(__GNUC__)
#if !defined(__clang__) && !defined(__PGIC__) && !defined(__INTEL_COMPILER)
#define __CUDA_HDRFIX_NVCC (__CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__)
#if defined(__CUDA_HDRFIX_BRIDGE)
struct __cuda_hdrfix_bridge_594d53766414f750;
#undef __NV_NO_HOST_COMPILER_CHECK
#define __NV_NO_HOST_COMPILER_CHECK 1
#define _GLIBCXX_DO_NOT_USE_BUILTIN_TRAITS 1
#define __builtin_operator_new __cuda_hdrfix_operator_new
#define __builtin_operator_delete __cuda_hdrfix_operator_delete
#if __CUDA_HDRFIX_NVCC < 1208
#define __is_array __cuda_hdrfix_is_array
#define __is_object __cuda_hdrfix_is_object
#define __type_pack_element __cuda_hdrfix_type_pack_element
#endif
#if __CUDA_HDRFIX_NVCC < 1204
#define __is_convertible __cuda_hdrfix_is_convertible
#define __is_nothrow_convertible __cuda_hdrfix_is_nothrow_convertible
#define __reference_constructs_from_temporary __cuda_hdrfix_constructs_from_temporary
#define __reference_converts_from_temporary __cuda_hdrfix_converts_from_temporary
#define __remove_cv __cuda_hdrfix_remove_cv
#define __remove_cvref __cuda_hdrfix_remove_cvref
#define __remove_reference __cuda_hdrfix_remove_reference
#endif
#undef __BFLT16_DIG__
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
#if __CUDA_HDRFIX_NVCC < 1204
#define _GLIBCXX_FORMAT 1
#define _GLIBCXX_CHRONO_IO_H 1
#endif
#if __CUDA_HDRFIX_NVCC < 1204 && __GNUC__ >= 14 && __cplusplus >= 202002L
namespace std { namespace ranges { inline namespace __detail {} } }
#endif
#if __GNUC__ >= 16 && __CUDA_HDRFIX_NVCC < 1302 && __cplusplus >= 201103L
template <class _Bits> __attribute__((host, device)) constexpr int __cuda_hdrfix_ones(_Bits __x)
{ return __x ? int(__x & 1) + __cuda_hdrfix_ones<_Bits>(__x >> 1) : 0; }
template <class _Bits> __attribute__((host, device)) constexpr int __cuda_hdrfix_zeros(_Bits __x, int __none = 8 * sizeof(_Bits))
{ return __x ? __cuda_hdrfix_zeros<_Bits>(__x >> 1) - 1 : __none; }
#define __builtin_popcountg(...) __cuda_hdrfix_ones(__VA_ARGS__)
#define __builtin_clzg(...) __cuda_hdrfix_zeros(__VA_ARGS__)
#endif
#if __GNUC__ >= 16 && __CUDA_HDRFIX_NVCC > 1200 && __CUDA_HDRFIX_NVCC < 1206
namespace __gnu_cxx { typedef __PTRDIFF_TYPE__ __T0; }
#endif
#if __has_include(<bits/c++config.h>)
#include <bits/c++config.h>
#undef _GLIBCXX_EXPLICIT_THIS_PARAMETER
#endif
#if __GNUC__ >= 16 && __CUDA_HDRFIX_NVCC < 1302 && __cplusplus >= 202002L && __has_include(<bits/c++config.h>)
#include <compare>
#include <new>
#include <bits/iterator_concepts.h>
#include <bits/move.h>
#include <bits/ptr_traits.h>
#include <bits/stl_construct.h>
#pragma push_macro("__cpp_lib_three_way_comparison")
#undef __cpp_lib_three_way_comparison
#include <bits/stl_iterator.h>
#pragma pop_macro("__cpp_lib_three_way_comparison")
#endif
#endif
#undef __CUDA_HDRFIX_NVCC
#endif
#endif
/* end of cuda-hdrfix stamp, whose sha256 is 2cdea406c5a1d0691009d9eb40f4dfed8aab99af87062cdbc98107a44cdbfc12 */
/* A miniature of the header that limits the host compiler. */
#if __GNUC__ > 14
#error -- unsupported GNU version!
#endif
#if (__clang_major__ >= 20) || (__clang_major__ < 4)
#error -- unsupported clang version!
#endif
