// nvcc fails on a class whose members all take no room, as a constant or as a parameter. An unnamed bit-field
// of no width after each prevents that, and changes no layout or trait. std::tuple is as a supported gcc has it.
//
// Rewrites for the GPU: *
// Fails without it: CUDA 12.9, gcc 15, c++17 --expt-relaxed-constexpr
//   #include <unordered_map>
//   void count() { std::unordered_map<int, int> numbers; }
/^[[:space:]]*\[\[_*no_unique_address_*\]\]/{/;/!N;/;/!N;/_M_head_impl/!s/;[[:space:]]*$/; char : 0;/;}
