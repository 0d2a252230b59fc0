// Around a fix's lines, which then hold only when nvcc's own front end is to read gcc's or clang's output.
// They can test nvcc's release, such as 1208.
#if defined(__NVCC__) && defined(__CUDACC__) && defined(__cplusplus) && defined(__GNUC__)
#if !defined(__PGIC__) && !defined(__INTEL_COMPILER)
#define __CUDA_HDRFIX_NVCC (__CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__)
@LINES@
#undef __CUDA_HDRFIX_NVCC
#endif
#endif
