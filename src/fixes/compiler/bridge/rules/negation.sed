// nvcc crashes on a class whose only member takes no room. This one only carries a predicate within an
// algorithm. With a byte for that member it gets another name, so it never meets the plain compiler's.
//
// Rewrites: bits/predefined_ops.h
// Fails without it: CUDA 12.9, gcc 16, c++20 --expt-relaxed-constexpr
//   #include <algorithm>
//   bool is_positive(int *row) { return std::all_of(row, row + 9, [](int x) { return x > 0; }); }
/_Unary_negate(_Fn __f)/{N;N;s/\[\[__no_unique_address__\]\]//;}; s/_Unary_negate\>/&_for_nvcc/g
