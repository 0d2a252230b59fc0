// nvcc writes these with `typename`, which gcc 15 does not take for a union. They only silence a
// warning, and gcc 14 does without them.
//
// Rewrites: optional
// Fails without it: CUDA 11.8, gcc 15, c++17
//   #include <optional>
s/^[[:space:]]*_Storage\(& operator=\)\?(\(const \)\?_Storage&&\?) = default;$//
