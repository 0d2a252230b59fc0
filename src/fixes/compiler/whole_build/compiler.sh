#!/bin/sh
# Stands for gcc, g++, cc and c++ throughout one build.
: "${program:?}" "${c_program:?}" "${library_folder?}" "${must_link?}"
here=${0%/*}
case ${0##*/} in *++) ;; *) [ -x "$c_program" ] && program=$c_program ;; esac

case " $* " in
    *" -E "*) ;;
    *" -D__CUDA_ARCH__="*) [ -n "$must_link" ] && set -- "$@" -include "$here/share/link_guard.h" ;;
    # With a linker's option, a mere question would become a link.
    *" -c "* | *" -S "* | *" -r "* | *" -M "* | *" -MM "* | *" -fsyntax-only "* | *" -x c++-header "* | " -v " | "  ") ;;
    *)
        # The system's C++ libraries need the libstdc++ of the gcc that built them.
        [ -n "$library_folder" ] && set -- "-L$here/lib" -Xlinker -rpath -Xlinker "$library_folder" "$@"
        [ -n "$must_link" ] && set -- "$@" -Wl,--defsym=cuda_hdrfix_exec_must_compile_and_link_the_whole_program=_init
        ;;
esac
exec "$program" "$@"
