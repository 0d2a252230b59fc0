#!/bin/sh
# Stops the compile if the GPU would read a class's bytes in other places than the host writes them.
# Nothing is known in advance about any compiler: both are asked about this file's own classes.
: "${scripts=}" "${input=}" "${family=}" "${source=}" "${source_path=}" "${device_code=}" "${inner_path=}" "${nvcc=}"

stop() {
    printf 'error: cuda-hdrfix: %s\n' "$1" >&2
    shift
    printf 'help: %s\n' "$@" >&2
    exit 1
}

# Runs cicc with these arguments, and then compares.
compile_and_compare() {
    work=$(mktemp -d) || exit
    trap 'rm -r "$work"' EXIT
    trap 'exit 1' HUP INT TERM
    if [ -z "$device_code" ]; then
        device_code=$work/code.gpu
        set -- --gen_c_file_name "$work/code.c" --stub_file_name "$work/stub.c" --gen_device_file_name "$device_code" "$@"
    fi
    cicc "$@" || exit
    export LC_ALL=C
    users=device
    ! shares_program || users='device|host'
    awk -f "$scripts/classes.awk" <"$device_code" >"$work/mangled" &&
        "${CXXFILT:-c++filt}" --no-recurse-limit <"$work/mangled" >"$work/listed" &&
        with_questions first <"$input" || stop 'cannot list the classes of this file' 'install awk and binutils'
    [ -s "$work/first.ii" ] || return 0

    find_host_command || stop 'cannot tell which host compiler nvcc has run' 'run nvcc itself, or through ccache or sccache'
    ask_device "$@" >"$work/device" 2>&1 &
    (PATH=$inner_path && ask_host first) >"$work/host" 2>&1
    wait
    agree device first/device 'on the GPU' first/host 'on the host' ||
        stop 'nvcc and the host compiler lay out these classes differently, so a kernel would read wrong values' \
            'in these classes, hold each base as a member, and leave out [[no_unique_address]]'
    ! shares_program || compare_with_other_compilers
}

with_questions() {
    : >"$work/$1.legend"
    (cd "$work" && awk -v listed=listed -v "legend=$1.legend" -v "wanted=$users" -f "$scripts/questions.awk" >"$1.ii")
}

# agree USERS QUESTIONS/ANSWERS WORDS QUESTIONS/ANSWERS WORDS
agree() {
    (cd "$work" && awk -v "wanted=$1" -v "one=$3" -v "other=$5" -f "$scripts/verdict.awk" "${2%/*}.legend" "${2#*/}" "${4%/*}.legend" "${4#*/}") >&2
    case $? in 0 | 1) return ;; esac
    tail -n 3 "$work/${2#*/}" "$work/${4#*/}" >&2
    stop 'a compiler did not answer the questions about layouts' 'please report this, with the lines above'
}

# Sets `host_command` to nvcc's own shell text for preprocessing, and `host_folder` to where it runs.
find_host_command() {
    find_nvcc && read_host_command '' && return
    # sccache's server runs nvcc's steps, while a client with the build's command waits for it.
    for nvcc in /proc/[0-9]*; do
        read -r program <"$nvcc/comm" && [ "$program" = sccache ] && [ -O "$nvcc" ] &&
            grep -qaF -e "${source##*/}" "$nvcc/cmdline" && read_host_command shift && return
    done 2>/dev/null
    return 1
}

read_host_command() {
    host_folder=$nvcc/cwd
    (cd "$host_folder" && eval "set -- $(quoted_words "$nvcc/cmdline") && ${1:-:} &&
        env -i $(quoted_words "$nvcc/environ") /bin/sh -c 'exec \"\$@\" --dryrun' sh \"\$@\"") </dev/null >"$work/steps" 2>&1
    grep -qF -e "--orig_src_path_name \"$source_path\"" "$work/steps" &&
        host_command=$(sed -n 's/^#\$ \(.* -D__CUDA_ARCH__=.* -E .*\) "[^"]*" -o "[^"]*" *$/\1/p' "$work/steps" | head -n 1) &&
        [ -n "$host_command" ]
}

# Runs the host compiler with the build's options and then these, but lets it write none of the build's files.
run_host() (
    cd "$host_folder" && count=$# && eval "set -- \"\$@\" $host_command" || exit
    own='' is_value=''
    for word; do
        shift
        [ $((count -= 1)) -lt 0 ] || { own="$own $word" && continue; }
        case $is_value:$word in
            yes:*) is_value='' ;;
            :-M[FTQJ]) is_value=yes ;;
            :-E | :-M* | :-Wp,-M* | :-save-temps* | :-fdump-* | :-ftime-* | :-fdiagnostics-*) ;;
            *) set -- "$@" "$word" ;;
        esac
    done
    # shellcheck disable=SC2086 # they are this script's own options
    exec "$@" -w $own
)

# A kernel's launch becomes a plain call, so that the host compiler instantiates the kernel too.
ask_host() {
    case $family in
        clang) options='-ferror-limit=0 -fno-caret-diagnostics -fno-spell-checking' ;;
        *) options='-fmax-errors=0 -fno-diagnostics-show-caret -fdirectives-only' ;;
    esac
    # shellcheck disable=SC2086 # several options
    sed -e 's/__attribute__((\(host\|device\|global\)))//g; s/__nv_is_extended_[a-z_]*/__is_union/g' -e '/<<</{' -e :launch -e '/>>>\|; *$/!{N;b launch' -e '}' \
        -e 's/<<<[^;]*>>>//g' -e '}' "$work/$1.ii" |
        run_host -fsyntax-only -fno-access-control -Wno-fatal-errors -ftemplate-backtrace-limit=1 $options -x c++-cpp-output -
}

# The numbers are those of the errors for private members and bases.
ask_device() {
    previous=''
    for word; do
        shift
        case $previous:$word in
            -o:* | --gen_c_file_name:* | --gen_device_file_name:* | --stub_file_name:* | --module_id_file_name:*) value=$work/unused$previous ;;
            *:"$input") value=$work/first.ii ;;
            *) value=$word ;;
        esac
        set -- "$@" "$value"
        previous=$word
    done
    exec cicc "$@" --gen_module_id_file -w --brief_diagnostics --error_limit=99999999 --diag_suppress=265,269,308,330,410
}
