// libstdc++ 16 has static call operators in C++20 already. As const members they do the same.
//
// Rewrites: compare bits/ranges_cmp.h
// Fails without it: CUDA 12.4, gcc 16, c++20
//   #include <compare>
/^[[:space:]]*static constexpr[^(;=]*$/{N;s/static \(.*\n[[:space:]]*operator *()[^(]*([^()]*)\)/\1 const/;}
