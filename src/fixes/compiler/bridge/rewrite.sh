#!/bin/sh
# rewrite_for_bridge FILE FAMILY DIALECT: makes the preprocessed text one that nvcc can parse.
rewrite_for_bridge() {
    [ "$2" = gnu ] || { hide_intrinsics "$1" ''; return; }
    [ "$3" != 03 ] || stdint=''
    LC_ALL=C sed -i -e '/^# [0-9]/!b' -e ':marker' -e "${stdint?}${rewrites?}" "$1" &&
        hide_intrinsics "$1" "${unknown_types?}"
}
