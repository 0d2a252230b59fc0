#!/bin/sh
# nvcc cannot parse the builtins in a newer compiler's intrinsics, and has no need to: they are for the
# host alone. So their bodies pass through it as pragmas, and the compiler gets them back. A declaration
# with a type that this nvcc lacks passes through whole, and so is missing where a CUDA file uses it.

# shellcheck disable=SC2016 # awk expands them
hiding='
function hide(first) {
    for (; first <= count; first++) if (line[first] !~ /^# [0-9]/) line[first] = "#pragma cuda_hdrfix " line[first]
}
function hide_body(    at, start) {
    # Without its body, a function is no constant expression.
    for (at = 1; at <= opening; at++) sub(/ constexpr( |$)/, " ", line[at])
    start = substr(line[opening], 1, index(line[opening], "{"))
    line[opening] = substr(line[opening], length(start) + 1)
    sub(/[}] *$/, "", line[count])
    hide(opening)
    line[opening] = start "\n" line[opening]
    line[++count] = "__asm__(\"cuda_hdrfix_has_not_put_this_body_back\"); }"
}
function flush(is_whole,    at, words, name) {
    if (is_whole && types != "" && head ~ "[^A-Za-z0-9_](" types ")[^A-Za-z0-9_]") {
        sub(/__attribute__.*|;.*/, "", head)
        name = words[split(head, words)]
        if (head ~ /^ *typedef /) types = types "|" name
        hide(1)
    } else if (is_whole && opening && head ~ /\) *$/ && line[count] ~ /[}] *$/) {
        hide_body()
    }
    for (at = 1; at <= count; at++) print line[at]
    count = depth = opening = 0
    head = ""
}
/^# [0-9]+ "/ && !(is_inside = /\/(gcc[^\/]*\/[^\/]+|clang)\/[0-9][^\/]*\/include\/[^\/]*intrin\.h"/) { flush(0) }
!is_inside || !count && /^#|^ *$/ { print; next }
{ line[++count] = $0 }
/^#/ { next }
!opening { start = $0; if (sub(/[{].*/, "", start)) opening = count; head = head " " start }
{ depth += gsub(/[{]/, "{") - gsub(/[}]/, "}") }
!depth && /[;}] *$/ { flush(1) }
END { flush(0) }'

# hide_intrinsics FILE TYPES: those types are a regular expression, or empty.
hide_intrinsics() {
    ! grep -q '^# 1 ".*intrin\.h"' "$1" || { awk -v "types=$2" "$hiding" <"$1" >"$1.new" && mv "$1.new" "$1"; }
}

restore_intrinsics() {
    ! grep -q '^ *#pragma cuda_hdrfix' "$1" ||
        sed -i 's/^ *#pragma cuda_hdrfix//; s/__asm__ *("cuda_hdrfix_has_not_put_this_body_back");//' "$1"
}
