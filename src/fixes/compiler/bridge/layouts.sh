#!/bin/sh
# nvcc lays classes out for the GPU as the newest gcc that it supports does. Where this gcc differs,
# a kernel would read other bytes than the host wrote, so the compile stops.
: "${limit:?}" "${knows_abi_21?}" "${gcc=}" "${dialect=}" "${source=}"

# changes INPUT COMMAND...: the classes in INPUT that gcc lays out differently from that ABI version,
# as errors. It needs a run of its own, because -w and -isystem silence the warning in the real one.
changes() (
    input=$1 is_output=
    shift
    for word; do
        shift
        case $is_output:$word in
            yes:*) is_output= ;;
            :-o) is_output=yes ;;
            :-Wp,*) set -- "$@" "$word" ;;
            :-w | :-W* | :-pedantic* | :-fdiagnostics* | :-fmax-errors*) ;;
            ":$source") set -- "$@" "$input" ;;
            *) set -- "$@" "$word" ;;
        esac
    done
    LC_ALL=C "$@" -fsyntax-only -o /dev/null "-Wabi=$abi" -Wsystem-headers -fno-show-column \
        -fmessage-length=0 -fdiagnostics-color=never -fdiagnostics-urls=never 2>&1 |
        sed -n '/mangled name/d; /no longer captured/d; s/: warning: \(.*\) \[-Wabi=*\]$/: error: \1/p'
)

check_layouts() {
    # Layouts changed in gcc 12 and 14, and for C++20 in 16. Of later ones nothing is known.
    changed=$((gcc > 16 || gcc >= 14 && limit < 14 || gcc >= 12 && limit < 12))
    case $dialect in 2?) changed=$((changed || gcc >= 16)) ;; esac
    [ "$changed" = 1 ] || return 0
    abi=$((limit + 5))

    found=$(changes "$source" "$@")
    remedy="compile all of the program's C++ and CUDA files with -fabi-version=$abi (for nvcc, after -Xcompiler)"
    if [ -n "$found" ] && [ -n "$knows_abi_21" ]; then
        # This nvcc follows version 21, except where a member is deleted. So a change does no harm if
        # it is still there once those members are merely declared.
        harmless=$(sed 's/) *= *delete *;/);/g' "$source" |
            changes - "$@" -iquote "$(dirname "$source")" | grep -e '-version=21')
        found=$(printf '%s\n' "$found" | grep -vxF -e "$harmless")
        remedy="declare a deleted constructor of the base class without \`= delete\`"
    fi
    [ -z "$found" ] && return

    printf '%s\n' "$found" \
        "error: cuda-hdrfix: gcc $gcc may lay out these classes differently from nvcc, so the GPU would read wrong values" \
        "help: change the classes, or $remedy" >&2
    return 1
}
