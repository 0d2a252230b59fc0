// From release 14 on, libstdc++ has variable templates in C++11 too. This note has front-end.sh read
// the file as C++14. The text is still that of C++11, so the program's other files see the same types.
//
// Fails without it: CUDA 12.4, gcc 14, c++11
//   #include <vector>
#if __cplusplus == 201103L && _GLIBCXX_RELEASE >= 14
struct __cuda_hdrfix_read_as_cxx14;
#endif
