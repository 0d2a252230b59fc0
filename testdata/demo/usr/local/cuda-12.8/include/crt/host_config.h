/* A miniature of the header that limits the host compiler. */
#if __GNUC__ > 14
#error -- unsupported GNU version!
#endif
#if (__clang_major__ >= 20) || (__clang_major__ < 4)
#error -- unsupported clang version!
#endif
