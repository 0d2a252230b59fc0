/* A miniature <math.h>. It reads one list of functions once for each type. */
#ifndef _MATH_H
#define _MATH_H 1

#include <features.h>
#include <stddef.h>

__BEGIN_DECLS

#define __DECLARE(type, name, tag, list) extern type __TYPED (name, tag) list __THROW
#define __MATHDECL(type, name, tag, list) \
  __DECLARE (type, name, tag, list); __DECLARE (type, __JOIN (__, name), tag, list)
#define __MATHCALL(name, tag, list) __MATHDECL (_Mdouble_, name, tag, list)

#define _Mdouble_ double
#define __TYPED(name, tag) __JOIN (name, tag)
#include <bits/mathcalls.h>
#undef _Mdouble_
#undef __TYPED

#define _Mdouble_ float
#define __TYPED(name, tag) name##f##tag
#include <bits/mathcalls.h>
#undef _Mdouble_
#undef __TYPED

#define _Mdouble_ long double
#define __TYPED(name, tag) name##l##tag
#include <bits/mathcalls.h>
#undef _Mdouble_
#undef __TYPED

__END_DECLS

#endif
