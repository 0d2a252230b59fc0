// nvcc takes this condition for unmet. The function asserts the same, and gcc 15 does without it.
//
// Rewrites: tuple
// Fails without it: CUDA 11.8, gcc 16, c++17
//   #include <tuple>
//   auto both = std::make_from_tuple<std::pair<int, int>>(std::make_tuple(1, 2));
s/-> __enable_if_t<__can_make_from_tuple<_Tp, _Tuple>, _Tp>/-> _Tp/
