// Under --expt-relaxed-constexpr nvcc translates these constructors for the GPU, and crashes at a member
// that takes no room. With a body they are no longer constexpr, and they throw just as before.
//
// Rewrites: bits/hashtable_policy.h
// Fails without it: CUDA 12.9, gcc 15, c++17 --expt-relaxed-constexpr
//   #include <unordered_map>
//   void count() { std::unordered_map<int, int> numbers; }
s/^\( *_Hash_code_base()\) = default;/\1 noexcept(noexcept(_Hashtable_ebo_helper<_Hash>{})) {}/; s/^\( *_Hashtable_alloc()\) = default;/\1 noexcept(noexcept(_Hashtable_ebo_helper<_NodeAlloc>{})) {}/
