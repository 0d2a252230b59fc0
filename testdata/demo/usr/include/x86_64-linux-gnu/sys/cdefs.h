/* A miniature of the header that adapts declarations to the language. */
#ifndef _SYS_CDEFS_H
#define _SYS_CDEFS_H 1

#if !defined __cplusplus
# define __THROW __attribute__ ((__nothrow__))
# define __BEGIN_DECLS
# define __END_DECLS
#else
# define __BEGIN_DECLS extern "C" {
# define __END_DECLS }
# if __cplusplus < 201103L
#  define __THROW throw ()
# else
#  define __THROW noexcept (true)
# endif
#endif

#define __JOIN(left, right) left##right

#endif
