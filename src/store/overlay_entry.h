/* A project may have silenced the toolkit's warnings with -isystem. */
#pragma GCC system_header
#ifndef __CUDA_RUNTIME_H__
/* An imported file is never read again, and this macro empties it. So the search below can reach a
   project's own header of this name, or the overlay's last folder, but never the unfixed original. */
#define __CUDA_RUNTIME_H__
#import "@ORIGINAL@"
#undef __CUDA_RUNTIME_H__
#endif
#include_next <cuda_runtime.h>
#include "../mirror/cuda_runtime.h"
