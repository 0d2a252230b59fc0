// What byte_builtins.sed has the GPU call.
//
// Fails without it: CUDA 12.9, gcc 15, c++17
//   #include <algorithm>
//   void shift(char *text) { std::copy(text + 1, text + 9, text); }
#if defined(__CUDA_ARCH__)
__attribute__((host, device)) inline void *__cuda_hdrfix_memmove(void *__to, const void *__from, __SIZE_TYPE__ __n) {
    for (__SIZE_TYPE__ __i = 0; __i < __n; __i++) {
        __SIZE_TYPE__ __at = __to < __from ? __i : __n - 1 - __i;
        static_cast<char *>(__to)[__at] = static_cast<const char *>(__from)[__at];
    }
    return __to;
}
__attribute__((host, device)) inline void *__cuda_hdrfix_memchr(const void *__in, int __byte, __SIZE_TYPE__ __n) {
    for (const char *__at = static_cast<const char *>(__in); __n--; __at++)
        if (*__at == char(__byte)) return const_cast<char *>(__at);
    return 0;
}
__attribute__((host, device)) inline int __cuda_hdrfix_memcmp(const void *__x, const void *__y, __SIZE_TYPE__ __n) {
    for (__SIZE_TYPE__ __i = 0; __i < __n; __i++)
        if (int __gap = static_cast<const unsigned char *>(__x)[__i] - static_cast<const unsigned char *>(__y)[__i]) return __gap;
    return 0;
}
#endif
