#!/bin/sh
# A substitute compiles CUDA files, and only in place of the releases of gcc that it was chosen for.
# It also gets the C++ files of a program that one nvcc command builds whole. The outer gcc does all else,
# since a newer one can link an older one's objects. Release 0 is a gcc that does not run at all.
: "${name:?}" "${program:?}" "${c_program:?}" "${replaces?}" "${version=}"
outer_major
case " $replaces " in *" $version "*) ;; *) exec "$name" "$@" ;; esac
case $version:$name:" $* " in
    *" -D__CUDACC__ "* | *" -D__CUDA_ARCH__="*) ;;
    0:gcc:*) exec "$c_program" "$@" ;;
    0:*) exec "$program" "$@" ;;
    *" -c "*"-x c++ "*) builds_whole_program || exec "$name" "$@" ;;
    *) exec "$name" "$@" ;;
esac
is_limit_waived "$@" && is_named_by_build && exec "$name" "$@"
set -- -D__CUDA_HDRFIX_DEFAULT -D__CUDA_HDRFIX_SUBSTITUTE "$@"
case " $* " in *" -c "*) ;; *) exec "$c_program" "$@" ;; esac

object='' previous='' counts=''
for word; do
    [ "$previous" = -o ] && object=$word
    case $word in --coverage | -coverage | -fprofile-arcs | -fprofile-generate*) counts=yes ;; esac
    previous=$word
done

# No release of gcc reads another's code for -flto.
[ -n "${counts:+$object}" ] || exec "$c_program" "$@" -fno-lto
"$c_program" "$@" -fno-lto || exit

# Nor does it write another's counts, so the object gets a private copy of its own libgcov.
library=$("$c_program" -print-file-name=libgcov.a)
work=$(mktemp -d) && trap 'rm -r "$work"' EXIT &&
    nm -g --defined-only "$library" 2>/dev/null | sed -n 's/^[0-9a-f]* [A-Z] //p' >"$work/names" &&
    ld -r "$object" "$library" -o "$work/whole.o" &&
    objcopy --localize-symbols="$work/names" "$work/whole.o" "$object"
