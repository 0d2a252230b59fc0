#!/bin/sh
# The user named the compiler, so it also compiles plain C and C++ files for nvcc, and links.
: "${name:?}" "${program:?}" "${c_program:?}" "${limit:?}" "${version=}"
if is_named_by_build && outer_major && [ "$version" != 0 ]; then
    { [ "$version" -le "$limit" ] || is_limit_waived "$@"; } && exec "$name" "$@"
fi
[ "$name" = gcc ] && program=$c_program
exec "$program" -D__CUDA_HDRFIX_DEFAULT "$@"
