// nvcc miswrites gcc's test of whether a virtual function is overridden. With clang, libstdc++ leaves
// that short cut out too.
//
// Rewrites: bits/locale_facets_nonio.tcc
// Fails without it: CUDA 11.8, gcc 12, c++17
//   #include <locale>
s/if ((void\*)(this->\*(&time_get::do_get)) == (void\*)(&time_get::do_get))/if (false)/
