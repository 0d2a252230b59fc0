// nvcc takes a requirement with a template lambda for unmet, and then recurses without end.
// A function template asks the same.
//
// Rewrites: optional
// Fails without it: CUDA 12.0, gcc 15, c++20
//   #include <optional>
//   #include <string>
//   bool is_same(std::optional<std::string> a) { return (a <=> a) == 0; }
s/concept __is_derived_from_optional = /void __as_optional(const optional<_Tp>\&); template<typename _Tp> &/; s/\[\]<typename _Up>(const optional<_Up>&){ }(__t);/std::__as_optional(__t);/
