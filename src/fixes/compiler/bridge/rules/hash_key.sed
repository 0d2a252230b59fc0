// nvcc miswrites this test, which only spares a hash table one allocation.
//
// Rewrites: bits/hashtable.h
// Fails without it: CUDA 11.8, gcc 16, c++17
//   #include <unordered_set>
s/if constexpr (__is_key_type<pair<const _Args&\.\.\.>>)/if constexpr (false)/
