#!/bin/sh
# rewrite_for_bridge FILE FAMILY DIALECT FRONT-END: makes the preprocessed text one that nvcc can parse.
rewrite_for_bridge() {
    [ "$2" = gnu ] || stdint='' unknown_types=''
    [ "$3" != 03 ] || stdint=''
    if [ "$4" = cicc ]; then rewrites=${gpu_rewrites?}; else rewrites=${host_rewrites?}; fi
    LC_ALL=C sed -i -e '/^# [0-9]/!b' -e ':marker' -e "${stdint?}$rewrites" "$1" &&
        hide_intrinsics "$1" "${unknown_types?}"
}
