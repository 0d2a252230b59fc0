#!/bin/sh
# Tells nvcc's front end which compiler preprocessed its input, if that was the chosen one.
note=
for word; do
    case $word in *.ii) [ -f "$word" ] && note=$(sed -n '/^enum { __cuda_hdrfix_/{s/[^a-z0-9]/ /g;p;q;}' "$word") ;; esac
done
read -r _ _ _ family major _ minor _ patch _ standard <<NOTE
$note
NOTE
[ -n "$standard" ] && for word; do
    shift
    case $word:$standard in
        --c++??:201402) word=--c++14 ;;
        --c++??:201703) word=--c++17 ;;
        --c++??:202002) word=--c++20 ;;
        --gnu_version=*)
            [ "$family" = clang ] && set -- "$@" --clang --unicode_source_kind=UTF-8
            word=--${family}_version=$((major * 10000 + minor * 100 + patch)) ;;
    esac
    set -- "$@" "$word"
done
exec "${0##*/}" "$@"
