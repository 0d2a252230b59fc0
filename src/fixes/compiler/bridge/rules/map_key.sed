// nvcc miswrites this test, which only spares a map one allocation. gcc 11 does without it too.
//
// Rewrites: bits/stl_map.h
// Fails without it: CUDA 11.8, gcc 13, c++17
//   #include <map>
s/if constexpr (__usable_key<decltype(__a)>)/if constexpr (false)/
