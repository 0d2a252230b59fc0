#!/bin/sh
# gcc runs each program of a CUDA file's host pass through this script.
#
# nvcc lays classes out for the GPU as the newest gcc that it supports does. Where this gcc differs,
# a kernel would read other bytes than the host wrote, so the compile stops.
: "${limit:?}" "${knows_abi_21?}"

[ "${1##*/}" = cc1plus ] || exec "$@"

gcc=0 dialect=20 source=
for word; do
    case $word in
        -E) exec "$@" ;;
        __CUDA_HDRFIX_BRIDGE=*) gcc=${word#*=} && gcc=${gcc%%.*} ;;
        -std=*++*) dialect=${word##*+} ;;
        -*) ;;
        *.cpp | *.ii) [ -f "$word" ] && source=$word ;;
    esac
done

# Layouts changed in gcc 12 and 14, and for C++20 in 16. Of later ones nothing is known.
changed=$((gcc > 16 || gcc >= 14 && limit < 14 || gcc >= 12 && limit < 12))
case $dialect in 2?) changed=$((changed || gcc >= 16)) ;; esac
[ "$changed" = 1 ] || exec "$@"
abi=$((limit + 5))

found=$(layout_changes "$abi" "$source" "$source" "$@")
remedy="compile all of the program's C++ and CUDA files with -fabi-version=$abi (for nvcc, after -Xcompiler)"
if [ -n "$found" ] && [ -n "$knows_abi_21" ]; then
    # This nvcc follows version 21, except where a member is deleted. So a change does no harm if
    # it is still there once those members are merely declared.
    harmless=$(sed 's/) *= *delete *;/);/g' "$source" |
        layout_changes "$abi" "$source" - "$@" -iquote "$(dirname "$source")" | grep -e '-version=21')
    found=$(printf '%s\n' "$found" | grep -vxF -e "$harmless")
    remedy="declare a deleted constructor of the base class without \`= delete\`"
fi
[ -z "$found" ] && exec "$@"

printf '%s\n' "$found" \
    "error: cuda-hdrfix: gcc $gcc may lay out these classes differently from nvcc, so the GPU would read wrong values" \
    "help: change the classes, or $remedy" >&2
exit 1
