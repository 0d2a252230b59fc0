#!/bin/sh
# Acts on the notes in the input of nvcc's front end: which compiler preprocessed that, if it was
# the chosen one, whether C++11 will not do, and whether clang's intrinsics must be hidden.
# Under `exec` and `env`, nvcc names the real front end first.
case ${1:-} in cicc | */cicc | cudafe++) shift ;; esac
input=/dev/null for_host=/dev/null note='' previous='' is_clang=''
for word; do
    case $previous:$word in
        --gen_c_file_name:*) for_host=$word ;;
        *:--clang) is_clang=yes ;;
        *.ii) [ -f "$word" ] && input=$word ;;
    esac
    previous=$word
done
[ -e "${0%/*}/gcc" ] && note=$(sed -n '/^enum { __cuda_hdrfix_/{s/[^a-z0-9]/ /g;p;q;}' "$input")
read -r _ _ _ family major _ minor _ patch _ standard <<NOTE
$note
NOTE
for word; do
    shift
    case $word:$standard in
        --c++??:201402) word=--c++14 ;;
        --c++??:201703) word=--c++17 ;;
        --c++??:202002) word=--c++20 ;;
        --c++11:*) grep -q __cuda_hdrfix_read_as_cxx14 "$input" && word=--c++14 ;;
        --gnu_version=*:?*)
            [ "$family" = clang ] && is_clang=yes && set -- "$@" --clang --unicode_source_kind=UTF-8
            word=--${family}_version=$((major * 10000 + minor * 100 + patch)) ;;
    esac
    set -- "$@" "$word"
done
if [ -n "$is_clang" ] && grep -q __cuda_hdrfix_hide_intrinsics "$input" && hide_intrinsics "$input" ''; then
    "${0##*/}" "$@" && { [ ! -f "$for_host" ] || restore_intrinsics "$for_host"; }
    exit
fi
exec "${0##*/}" "$@"
