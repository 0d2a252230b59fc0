#!/bin/sh
# gcc runs each of its programs for a CUDA file through this script.
[ "${1##*/}" = cc1plus ] || exec "$@"

gcc=99 dialect=20 source='' previous='' only_preprocesses=''
for word; do
    case $previous:$word in
        *:-E) only_preprocesses=yes ;;
        *:-D__CUDA_HDRFIX_BRIDGE=*) gcc=${word#*=} && gcc=${gcc%%.*} ;;
        *:-std=*++*) dialect=${word##*+} ;;
        -o:* | -dumpbase*:* | *:-*) ;;
        *.cpp | *.ii) [ -f "$word" ] && source=$word ;;
    esac
    previous=$word
done
export gcc dialect

[ -n "$only_preprocesses" ] || [ -z "$source" ] || check_layouts "$@" || exit
exec "$@"
