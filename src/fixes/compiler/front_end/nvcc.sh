#!/bin/sh
# Finds the nvcc that this script works for.

# Sets `nvcc` to that process's folder in /proc.
find_nvcc() {
    nvcc=/proc/$PPID
    while read -r program <"$nvcc/comm"; do
        case $program in *nvcc*) return ;; sccache) break ;; esac
        nvcc=/proc/$(sed 's/.*) . \([0-9]*\).*/\1/' "$nvcc/stat")
    done
    return 1
} 2>/dev/null

# Prints the words of a file in /proc, quoted for `eval`.
quoted_words() { sed -z "s/'/'\\\\''/g; s/^/'/; s/\$/' /" "$1" | tr -d '\0'; }

# Whether nvcc makes a program from source files alone, with a CUDA file among them.
builds_whole_program() (
    find_nvcc && eval "set -- $(quoted_words "$nvcc/cmdline")" || exit
    has_cuda=''
    set -f
    # shellcheck disable=SC2086 # nvcc splits them too
    for word in ${NVCC_PREPEND_FLAGS:-} "$@" ${NVCC_APPEND_FLAGS:-}; do
        case ${word#-} in
            c | -compile | dc | -device-c | dw | -device-w | cuda | -cuda | lib | -lib | *shared | r | -relocatable-link) exit 1 ;;
            ptx | -ptx | cubin | -cubin | fatbin | -fatbin | optix-ir | -optix-ir | ltoir | -ltoir | dlink | -device-link) exit 1 ;;
            *.o | *.a | *.so | *.obj | L* | -library-path*) exit 1 ;;
            optf* | -options-file*) case $word in *cuda-hdrfix-overlay-*) ;; *) exit 1 ;; esac ;;
            *.cu | cu | *=cu) has_cuda=yes ;;
        esac
    done
    [ -n "$has_cuda" ]
)
