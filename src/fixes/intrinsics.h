// gcc 12.4 and 13.3 began to use these two builtins. Before that, its header had these instructions.
#if __CUDA_HDRFIX_NVCC < 1206 && defined(__x86_64__) && !defined(__clang__)
#define __builtin_ia32_ldtilecfg(config) __asm__ volatile("ldtilecfg\t%X0" : : "m"(*(const char (*)[64])(config)))
#define __builtin_ia32_sttilecfg(config) __asm__ volatile("sttilecfg\t%X0" : "=m"(*(char (*)[64])(config)))
#endif
