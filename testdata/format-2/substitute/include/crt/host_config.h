/* cuda-hdrfix stamp, format 2 */
/* To undo: cuda-hdrfix revert */
/* original sha256: 7eaf274b523be322ea94784b6c6b27e9e3d6b32b390145ceb9f260a0fab2aa79 */
/* fix: host-compiler */
#if defined(__CUDACC__) && defined(__CUDA_HDRFIX_DEFAULT) && defined(__clang__)
enum { __cuda_hdrfix_clang = __clang_major__ * 10000 + __clang_minor__ * 100 + __clang_patchlevel__ + 0 * __cplusplus };
#elif defined(__CUDACC__) && defined(__CUDA_HDRFIX_DEFAULT)
enum { __cuda_hdrfix_gnu = __GNUC__ * 10000 + __GNUC_MINOR__ * 100 + __GNUC_PATCHLEVEL__ + 0 * __cplusplus };
#endif
/* end of cuda-hdrfix stamp, whose sha256 is f2f07a6896644ac8d327de4815b829e0c5308d4145caa603bffd9ef0f470a343 */
/* A miniature of the header that limits the host compiler. */
#if __GNUC__ > 14
#error -- unsupported GNU version!
#endif
#if (__clang_major__ >= 20) || (__clang_major__ < 4)
#error -- unsupported clang version!
#endif
