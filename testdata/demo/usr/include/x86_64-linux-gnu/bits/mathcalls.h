/* A miniature list of math functions. <math.h> supplies the type. */

__MATHCALL (sqrt,, (_Mdouble_ __x));
__MATHCALL (frexp,, (_Mdouble_ __x, int *__power));
__MATHDECL (long int, lround,, (_Mdouble_ __x)) __attribute__ ((__const__));

#if __GLIBC_USE (ISOC23)
__MATHCALL (cospi,, (_Mdouble_ __x));
__MATHCALL (sinpi,, (_Mdouble_ __x));
__MATHCALL (rsqrt,, (_Mdouble_ __x));
#endif
