/* A miniature of the header that turns feature-test macros into gates. */
#ifndef _FEATURES_H
#define _FEATURES_H 1

#define __GLIBC__ 2
#define __GLIBC_MINOR__ 43
#define __GLIBC_PREREQ(major, minor) (__GLIBC__ * 1000 + __GLIBC_MINOR__ >= (major) * 1000 + (minor))

#define __GLIBC_USE(gate) __GLIBC_USE_##gate
#ifdef _GNU_SOURCE
# define __GLIBC_USE_ISOC23 1
#else
# define __GLIBC_USE_ISOC23 0
#endif

#include <sys/cdefs.h>

#endif
