#!/bin/sh
# Runs the host compiler as nvcc has run it for this file. cicc is not told how, so nvcc is asked again.
: "${work=}" "${source=}" "${source_path=}" "${inner_path=}" "${nvcc=}"
host_command='' other=''

# Sets `host_command` to nvcc's own shell text for preprocessing, and `host_folder` to where it runs.
find_host_command() {
    [ -z "$host_command" ] || return 0
    find_nvcc && read_host_command '' && return
    # sccache's server runs nvcc's steps, while a client with the build's command waits for it.
    for nvcc in /proc/[0-9]*; do
        read -r program <"$nvcc/comm" && [ "$program" = sccache ] && [ -O "$nvcc" ] &&
            grep -qaF -e "${source##*/}" "$nvcc/cmdline" && read_host_command shift &&
            grep -qF -e "--orig_src_path_name \"$source_path\"" "$work/steps" && return
    done 2>/dev/null
    stop 'cannot tell which host compiler nvcc has run' 'run nvcc by itself, or put ccache or sccache before it'
}

# Before CUDA 12.9, a dry run with several threads breaks off. Before 11.2, nvcc lacks that option.
read_host_command() {
    host_folder=$nvcc/cwd
    for threads in '' --threads=1; do
        (cd "$host_folder" && eval "set -- $(quoted_words "$nvcc/cmdline") && ${1:-:} && env -i $(quoted_words "$nvcc/environ") \
            /bin/sh -c 'NVCC_APPEND_FLAGS=\"\$NVCC_APPEND_FLAGS $threads\" exec \"\$@\" --dryrun' sh \"\$@\"") </dev/null >"$work/steps" 2>&1
        host_command=$(sed -n 's/^#\$ \(.* -D__CUDA_ARCH__=.* -E .*\) "[^"]*" -o "[^"]*\.ii".*/\1/p' "$work/steps" | head -n 1)
        [ -z "$host_command" ] || return 0
    done
    return 1
}

# run_host TEXT: runs the host compiler with the build's options, and then those of that shell text.
# It writes none of the build's files. If `other` is set, that compiler runs in its place.
run_host() (
    more=$1 is_value=''
    cd "$host_folder" && eval "set -- $host_command" || exit
    # shellcheck disable=SC2086 # $CXX may have several words
    if [ -n "$other" ]; then shift && set -- $other "$@"; else PATH=$inner_path; fi
    for word; do
        shift
        case $is_value:$word in
            yes:*) is_value='' ;;
            :-M[FTQJ]) is_value=yes ;;
            :-E | :-M* | :-Wp,-M* | :-save-temps* | :-fdump-* | :-ftime-* | :-fdiagnostics-*) ;;
            *) set -- "$@" "$word" ;;
        esac
    done
    eval "exec \"\$@\" -w $more"
)

# Whether the host compiler has an option that may change how plain C structs are laid out.
has_unusual_option() {
    printf '%s\n' "$host_command" | tr -d "\"'" | tr ' ' '\n' | grep -E '^(-[fmX]|@)' |
        grep -qvE '^-(m64$|march=|mtune=|mavx|msse|mfma|mf16c|fPI[CE]|fpi[ce]|fvisibility|fopenmp|fdiagnostics|f(no-)?(stack-|strict-alias|omit-frame|exceptions|rtti|plt|lto|fast-math))'
}
