#!/bin/sh
# Stops the compile if the GPU would read a class's bytes in other places than the host writes them.
# Nothing is known in advance about any compiler: both are asked about this file's own classes.
: "${scripts=}" "${input=}" "${family=}" "${device_code=}"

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
    { awk -f "$scripts/classes.awk" <"$device_code" >"$work/mangled" &&
        "${CXXFILT:-c++filt}" --no-recurse-limit <"$work/mangled" >"$work/listed"; } ||
        stop 'cannot list the classes of this file' 'install awk and binutils'
    compare_with_device "$@"
}

compare_with_device() {
    write_questions device "$input" device
    [ -s "$work/device.ii" ] || return 0
    find_host_command
    # The platform's C ABI settles plain structs, unless an option changes it.
    [ "$status" != 3 ] || has_unusual_option || return 0
    run_cicc_on "$work/device.ii" "$@" >"$work/gpu" 2>&1 &
    ask_host device >"$work/host" 2>&1
    wait
    agree device/gpu 'on the GPU' device/host 'on the host'
    differs=$?
    compare_generated_code "$@" && [ "$differs" = 0 ] && return
    set -- 'in these classes, hold each base as a member, and leave out [[no_unique_address]]'
    ! has_unusual_option || set -- "$@" 'if an option of the host compiler changes layouts, as -fpack-struct does, leave it out'
    stop 'nvcc and the host compiler lay out these classes differently, so a kernel would read wrong values' "$@"
}

# nvcc's code generator lays a class out again, and can differ from the front end's own answers. So for
# a class whose parts overlap or have bit-fields, the offsets are read from generated code too.
compare_generated_code() {
    [ -s "$work/device.probes" ] || return 0
    ! sed -n 's/^unnamed\t//p' "$work/device.probes" | grep . >&2 || return
    # A question that the front end could not answer would fail the whole compile.
    sed -n 's/.*__cuda_hdrfix_fact<\([0-9]*\)L\{0,1\}, [0-9].*/^\1\t/p' "$work/gpu" | grep -f - "$work/device.probes" |
        cut -f 2 | cat "$input" - >"$work/probes.ii"
    run_cicc_on "$work/probes.ii" "$@" >"$work/generated" 2>&1 && awk -F '[ \t,;]+' '
        $2 ~ /^mov/ { held[$3] = $4 }
        $3 == "probe" { print "__cuda_hdrfix_fact<" $4 ", " ($5 in held ? held[$5] : $5) ">" }
        $2 ~ /^ret/ { split("", held) }
        END { print "__cuda_hdrfix_fact<0, 1>" }' <"$work/unused-o" >>"$work/generated"
    agree device/generated "in the GPU's code" device/host 'on the host'
}

# write_questions NAME FILE USERS: writes NAME.ii and NAME.legend, and sets `status`.
write_questions() {
    ln -sf "$(realpath "$2")" "$work/source" && echo >"$work/$1.legend" &&
        (cd "$work" && awk -v source=source -v listed=listed -v "legend=$1.legend" -v "probes=$1.probes" -v "wanted=$3" -f "$scripts/questions.awk" >"$1.ii")
    status=$?
    [ "$status" = 0 ] || [ "$status" = 3 ] || stop 'cannot write the file that compares the layouts of classes' 'see that TMPDIR has free space'
}

# agree QUESTIONS/ANSWERS WORDS QUESTIONS/ANSWERS WORDS
agree() {
    (cd "$work" && awk -v "one=$2" -v "other=$4" -f "$scripts/verdict.awk" "${1%/*}.legend" "${1#*/}" "${3%/*}.legend" "${3#*/}") >&2
    status=$?
    [ "$status" -gt 1 ] || return "$status"
    tail -q -n 3 "$work/${1#*/}" "$work/${3#*/}" >&2
    stop 'a compiler did not tell how it lays out the classes' 'please report this, with the lines above'
}

# CUDA's own syntax is taken out. A launch becomes a plain call, which instantiates the kernel too.
ask_host() {
    case $family in
        clang) options='-ferror-limit=0 -fno-caret-diagnostics -fno-spell-checking' ;;
        *) options='-fmax-errors=0 -fno-diagnostics-show-caret -fdirectives-only' ;;
    esac
    sed '
        s/__attribute__((\(host\|device\|global\)))//g
        s/__nv_is_extended_[a-z_]*/__is_union/g
        s/__builtin_assume *(/(void)(/g
        /<<</!b
        :launch
        />>>\|; *$/!{
            N
            b launch
        }
        s/<<<[^;]*>>>//g' "$work/$1.ii" |
        run_host "-fsyntax-only -fno-access-control -Wno-fatal-errors -ftemplate-backtrace-limit=1 -fmessage-length=0 $options -x c++-cpp-output -"
}

# run_cicc_on FILE ARGUMENTS...: for optimised PTX, and with none of the build's files written. The
# numbers are those of the errors for private members and bases.
run_cicc_on() (
    file=$1 previous=''
    shift
    for word; do
        shift
        case $previous:$word in
            -o:* | --gen_c_file_name:* | --gen_device_file_name:* | --stub_file_name:* | --module_id_file_name:*) set -- "$@" "$work/unused$previous" ;;
            *:"$input") set -- "$@" "$file" ;;
            -olto:* | *:-olto | *:-lto | *:--emit-optix-ir | *:-g | *:-O0 | *:--debug_mode | *:-w | *:-Werror) ;;
            *) set -- "$@" "$word" ;;
        esac
        previous=$word
    done
    exec cicc "$@" --gen_module_id_file -w --brief_diagnostics --error_limit=99999999 --diag_suppress=265,269,308,330,410
)
