#!/bin/sh
# gcc runs each of its programs for a CUDA file through this script.
[ "${1##*/}" = cc1plus ] || exec "$@"

gcc=99 dialect=20 source='' output='' previous='' only_preprocesses=''
for word; do
    case $previous:$word in
        -o:*) output=$word ;;
        *:-E) only_preprocesses=yes ;;
        *:-D__CUDA_HDRFIX_BRIDGE=*) gcc=${word#*=} && gcc=${gcc%%.*} ;;
        *:-std=*++*) dialect=${word##*+} ;;
        -dumpbase*:* | *:-*) ;;
        *.cpp | *.ii) [ -f "$word" ] && source=$word ;;
    esac
    previous=$word
done
export gcc dialect

if [ -z "$only_preprocesses" ]; then
    [ -z "$source" ] || restore_intrinsics "$source" && check_layouts "$@" && exec "$@"
    exit 1
fi
"$@" || exit
case " $* " in *" -D __CUDACC__ "* | *" -D__CUDACC__ "*) [ -f "$output" ] || exit 0 ;; *) exit 0 ;; esac
if lacks_stdint "$output"; then "$@" -w -include cstdint || exit; fi
hide_intrinsics "$output" "${unknown_types?}"
[ -z "${rewrites?}" ] || sed -i "$rewrites" "$output"
