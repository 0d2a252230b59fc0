#!/bin/sh
# Stands for cicc and cudafe++. It acts on the notes that a fix's header has left in their input,
# and without any it only runs the real one.
front_end=${0##*/} scripts=${0%/*}
case $scripts in /*) ;; *) scripts=$PWD/$scripts ;; esac
# Under `exec` and `env`, nvcc names the real one first.
case ${1:-} in "$front_end" | */"$front_end") shift ;; esac

input=/dev/null for_host=/dev/null family=gnu dialect='' source='' source_path='' device_code='' previous=''
# shellcheck disable=SC2034 # the earlier parts of the script read them
for word; do
    case $previous:$word in
        --gen_c_file_name:*) for_host=$word ;;
        --gen_device_file_name:*) device_code=$word ;;
        --orig_src_file_name:*) source=$word ;;
        --orig_src_path_name:*) source_path=$word ;;
        -o:*) ;;
        *:--clang) family=clang ;;
        *:--c++??) dialect=${word#--c++} ;;
        *.ii) [ -f "$word" ] && input=$word ;;
    esac
    previous=$word
done
notes=$(LC_ALL=C grep -a -e '^struct __cuda_hdrfix_' -e '^enum { __cuda_hdrfix_' "$input") || exec "$front_end" "$@"
has_note() { case $notes in *"__cuda_hdrfix_$1"*) ;; *) false ;; esac; }

# nvcc has asked another compiler than the chosen one for its version and its default dialect.
version=''
if has_note default_; then
    read -r _ _ _ family major _ minor _ patch _ standard <<NOTE
$(printf '%s\n' "$notes" | sed -n '/^enum/{s/[^a-z0-9]/ /g;p;q;}')
NOTE
    version=$((major * 10000 + minor * 100 + patch))
    case $standard in 201402) dialect=14 ;; 201703) dialect=17 ;; 202002) dialect=20 ;; esac
fi
! has_note read_as_cxx14 || dialect=14
for word; do
    shift
    case $word:$version in
        --c++??:*) word=--c++$dialect ;;
        --gnu_version=*:?*)
            [ "$family" = clang ] && set -- "$@" --clang --unicode_source_kind=UTF-8
            word=--${family}_version=$version ;;
    esac
    set -- "$@" "$word"
done

! has_note bridge_ || rewrite_for_bridge "$input" "$family" "$dialect" "$front_end" || exit
if [ "$front_end" = cicc ]; then
    compile_and_compare --define_macro=__cuda_hdrfix_script_has_not_run=int "$@" && compare_with_other_compilers
else
    expect_stable_library
    "$front_end" "$@" && { ! has_note bridge_ || restore_intrinsics "$for_host"; }
fi
