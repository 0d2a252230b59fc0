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

# Whether nvcc makes a program from a CUDA file, with no C++ that the build has compiled before.
# shellcheck disable=SC2120 # its arguments are nvcc's
builds_whole_program() (
    find_nvcc && eval "set -- $(quoted_words "$nvcc/cmdline")" || exit
    has_cuda='' folders='' names='' previous=''
    set -f
    # shellcheck disable=SC2086 # nvcc splits them too
    for word in ${NVCC_PREPEND_FLAGS:-} "$@" ${NVCC_APPEND_FLAGS:-}; do
        case $previous in -L | --library-path) word=-L$word ;; -l | --library) word=-l$word ;; -o | --output-file) word='' ;; esac
        previous=$word
        case $word in --*) word=${word#-} ;; esac
        case $word in
            -c | -compile | -dc | -device-c | -dw | -device-w | -cuda | -lib | -shared | *[=,]-shared* | -r | -relocatable-link) exit 1 ;;
            -ptx | -cubin | -fatbin | -optix-ir | -ltoir | -dlink | -device-link | *.o | *.a | *.so | *.so.[0-9]*) exit 1 ;;
            -optf*cuda-hdrfix-overlay-* | -L*cuda-hdrfix-overlay-*) ;;
            -optf* | -options-file*) exit 1 ;;
            -library-path=*) folders=$folders,${word#*=} ;;
            -library=*) names=$names,${word#*=} ;;
            -L*) folders=$folders,${word#-L} ;;
            -l*) names=$names,${word#-l} ;;
            *.cu | cu | *=cu) has_cuda=yes ;;
        esac
    done
    IFS=,
    for folder in $folders; do
        case $folder in '' | /usr/lib* | /lib*) continue ;; esac
        [ -e "$folder/libcudart_static.a" ] && continue
        for name in $names; do grep -qs -e _ZSt -e _ZNSt "$folder/lib$name.a" "$folder/lib$name.so" && exit 1; done
    done
    [ -n "$has_cuda" ]
)
