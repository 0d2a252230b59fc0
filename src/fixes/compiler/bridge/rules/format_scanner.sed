// nvcc cannot call one consteval constructor from another. This one was constexpr before libstdc++ 15.
//
// Rewrites: format
// Fails without it: CUDA 12.4, gcc 15, c++20
//   #include <format>
//   auto text = std::format("{}", 1);
/^[[:space:]]*consteval$/{N;s/consteval\(\n[[:space:]]*_Checking_scanner(\)/constexpr\1/;}
