#!/bin/sh
# layout_changes ABI SOURCE INPUT COMMAND...: the classes that gcc lays out differently from that ABI
# version, as errors. COMMAND compiles SOURCE, and is run on INPUT instead. It needs a run of its
# own, because -w and -isystem would silence the warning in the real one.
layout_changes() (
    abi=$1 source=$2 input=$3 is_output=
    shift 3
    for word; do
        shift
        case $is_output:$word in
            yes:*) is_output= ;;
            :-o) is_output=yes ;;
            :-Wp,*) set -- "$@" "$word" ;;
            :-w | :-W* | :-pedantic* | :-fdiagnostics* | :-fmax-errors*) ;;
            ":$source") set -- "$@" "$input" ;;
            *) set -- "$@" "$word" ;;
        esac
    done
    LC_ALL=C "$@" -fsyntax-only -o /dev/null "-Wabi=$abi" -Wsystem-headers -fno-show-column \
        -fmessage-length=0 -fdiagnostics-color=never -fdiagnostics-urls=never 2>&1 |
        sed -n '/mangled name/d; /no longer captured/d; s/: warning: \(.*\) \[-Wabi=*\]$/: error: \1/p'
)
