#!/bin/sh
# Stands for gcc, g++, cc and c++ throughout one build.
: "${program:?}" "${c_program:?}" "${replaces_gcc?}" "${multiarch?}"
here=${0%/*}
case ${0##*/} in *++) ;; *) [ -x "$c_program" ] && program=$c_program ;; esac
# conda's gcc has a C library of its own, which would hide the system's headers and libraries.
[ -z "$multiarch" ] || set -- --sysroot=/ -idirafter "/usr/include/$multiarch" "-B/usr/lib/$multiarch/" "$@"

case " $* " in
    *" -D__CUDACC__ "*) set -- -D__CUDA_HDRFIX_DEFAULT "$@" ;;
    *" -E "*) ;;
    *" -D__CUDA_ARCH__="*) [ -z "$replaces_gcc" ] || set -- "$@" -include "$here/share/link_guard.h" ;;
esac
# gcc runs the script `collect2` in that folder if it links, and only then.
exec "$program" "$@" ${replaces_gcc:+"-B$here/lib/"}
