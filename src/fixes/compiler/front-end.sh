#!/bin/sh
# Tells nvcc's front end what the notes in its input say: which compiler preprocessed that, if it was
# the chosen one, and whether C++11 will not do.
input=/dev/null note=
for word; do
    case $word in *.ii) [ -f "$word" ] && input=$word ;; esac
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
            [ "$family" = clang ] && set -- "$@" --clang --unicode_source_kind=UTF-8
            word=--${family}_version=$((major * 10000 + minor * 100 + patch)) ;;
    esac
    set -- "$@" "$word"
done
exec "${0##*/}" "$@"
