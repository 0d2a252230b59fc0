// The iterators' C++20 comparisons crash nvcc, so they get those of C++17, and a plain `<=>`.
//
// Fails without it: CUDA 12.9, gcc 16, c++20
//   #include <algorithm>
//   #include <vector>
//   void order(std::vector<int> &row) { std::sort(row.begin(), row.end()); }
#if _GLIBCXX_RELEASE >= 16 && __CUDA_HDRFIX_NVCC < 1302 && __cplusplus >= 202002L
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
namespace __gnu_cxx {
template <class _Left, class _Right, class _Row> constexpr std::compare_three_way_result_t<_Left, _Right>
operator<=>(const __normal_iterator<_Left, _Row> &__x, const __normal_iterator<_Right, _Row> &__y) noexcept(noexcept(__x.base() <=> __y.base()))
{ return __x.base() <=> __y.base(); }
}
namespace std {
template <class _Left, three_way_comparable_with<_Left> _Right> constexpr compare_three_way_result_t<_Left, _Right>
operator<=>(const move_iterator<_Left> &__x, const move_iterator<_Right> &__y) { return __x.base() <=> __y.base(); }
}
#endif
