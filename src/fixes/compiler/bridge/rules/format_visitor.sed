// Under --expt-relaxed-constexpr nvcc translates this lambda for the GPU, where it has no _Float128.
// So there it is left uncalled. Only the host can format anyway.
//
// Rewrites for the GPU: format
// Fails without it: CUDA 12.4, gcc 15, c++20 --expt-relaxed-constexpr
//   #include <format>
//   auto text(double x) { return std::format("{}", x); }
s/[_a-z:]*visit_format_arg(\[&\](auto& __arg) {$/(void)([\&](auto\& __arg) {/
