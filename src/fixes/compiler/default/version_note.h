// For front-end.sh. Only the added scripts define the macro, so other compilers leave no note.
#if defined(__CUDACC__) && defined(__CUDA_HDRFIX_DEFAULT)
@LINES@
#if defined(__CUDA_HDRFIX_SUBSTITUTE)
struct __cuda_hdrfix_substitute;
#endif
#if defined(__clang__)
enum { __cuda_hdrfix_clang = __clang_major__ * 10000 + __clang_minor__ * 100 + __clang_patchlevel__ + 0 * __cplusplus };
#else
enum { __cuda_hdrfix_gnu = __GNUC__ * 10000 + __GNUC_MINOR__ * 100 + __GNUC_PATCHLEVEL__ + 0 * __cplusplus };
#endif
#endif
