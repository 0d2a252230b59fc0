#!/bin/sh
# A substitute compiles the CUDA files, and another gcc the program's other files. These checks stop
# a compile whose object those could misread.
: "${dialect=}" "${major=}" "${work=}" "${input=}"

# Sets `others` to those compilers, with one on a line, or fails if there are none.
find_other_compilers() {
    has_note substitute && ! builds_whole_program || return
    others='' seen=$major
    for other in gcc ${CXX:+"$CXX"}; do
        # shellcheck disable=SC2086 # $CXX may have several words
        { release=$($other -dumpversion) && $other --version | grep -q 'Free Software Foundation'; } || continue
        case " $seen " in *" ${release%%.*} "*) continue ;; esac
        seen="$seen ${release%%.*}" others="$others${release%%.*} $other
"
    done 2>/dev/null
    other=''
    [ -n "$others" ]
}

stop_sharing() {
    toolkit=$(realpath "${_HERE_:-.}/nvcc" -s | sed "s/'/'\\\\''/g")
    stop "$1" \
        "to have gcc $2 compile every file, although NVIDIA does not support it, run: cuda-hdrfix fix --allow-unsupported-compiler --cuda '$toolkit'" \
        "or give the whole build gcc $major, in a clean folder: cuda-hdrfix exec -- make"
}

# Before gcc 16, each release has its own ABI for the library of C++20.
expect_stable_library() {
    [ "${dialect:-0}" -ge 20 ] && find_other_compilers || return 0
    stop_sharing "gcc $major compiles this file and gcc ${others%% *} the program's others, but from C++20 on their standard libraries disagree" "${others%% *}"
}

# Each compiler reads the file with its own headers. The host's classes count too.
compare_with_other_compilers() {
    find_other_compilers || return 0
    write_questions own "$input" 'device|host'
    [ -s "$work/own.ii" ] || return 0
    find_host_command
    ask_host own >"$work/own" 2>&1 &
    while read -r release other && [ -n "$other" ]; do
        # shellcheck disable=SC2016 # run_host expands it
        run_host '-E -D__NV_NO_HOST_COMPILER_CHECK -include stdint.h "$source"' </dev/null >"$work/preprocessed" ||
            stop_sharing "gcc $release compiles the program's other files, but cannot read this one's headers" "$release"
        write_questions other "$work/preprocessed" 'device|host'
        [ -s "$work/other.ii" ] || continue
        ask_host other >"$work/other" 2>&1
        wait
        agree own/own "with gcc $major" other/other "with gcc $release" ||
            stop_sharing "gcc $major compiles this file and gcc $release the program's others, but they lay out these classes differently" "$release"
    done <<COMPILERS
$others
COMPILERS
    wait
}
