#!/bin/sh
# nvcc starts this script as `gcc` or `g++`. Wherever that name did work, it keeps its meaning.
: "${program:?}" "${c_program:?}" "${limit:?}" "${is_limit_enforced?}"
name=${0##*/}
[ -x "$program" ] || exec "$name" "$@"
[ -x "$c_program" ] || c_program=$program

outer_major() {
    version=$("$name" -dumpversion 2>/dev/null) || version=0
    version=${version%%.*}
}

# nvcc runs the same command for `-ccbin gcc` as for its default, so only its own arguments tell.
is_named_by_build() {
    read -r _ _ _ grandparent _ <"/proc/$PPID/stat"
    printf '%s\n' "${NVCC_PREPEND_FLAGS:-} ${NVCC_APPEND_FLAGS:-} -ccbin ${NVCC_CCBIN:-}" |
        cat "/proc/$PPID/cmdline" "/proc/$grandparent/cmdline" - | tr '\0' ' ' |
        grep -Eq -e '(-ccbin|--compiler-bindir)[ =]"?g(cc|\+\+)"?( |$)'
} 2>/dev/null

is_limit_waived() {
    case " $* " in *" -D__NV_NO_HOST_COMPILER_CHECK"*) ;; *) [ -z "$is_limit_enforced" ] ;; esac
}
