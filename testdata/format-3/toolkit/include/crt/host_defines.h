/* A miniature of the header that defines CUDA's qualifiers. */
#ifndef MINIATURE_HOST_DEFINES_H
#define MINIATURE_HOST_DEFINES_H

#ifdef __CUDACC__
#define __runs_on(place) __attribute__((place))
#else
#define __runs_on(place)
#endif
#define __host__ __runs_on(host)
#define __device__ __runs_on(device)

#endif
