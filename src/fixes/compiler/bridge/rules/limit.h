// The toolkit's own test of gcc's version would stop every file.
//
// Fails without it: CUDA 12.9, gcc 15, c++17
//   int main() {}
#undef __NV_NO_HOST_COMPILER_CHECK
#define __NV_NO_HOST_COMPILER_CHECK 1
