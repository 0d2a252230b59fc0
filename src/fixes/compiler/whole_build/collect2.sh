#!/bin/sh
# Links for a build that has one gcc in the place of the system's. It fails if another gcc has compiled
# some of the build's own C++, as an earlier run without `exec` does before it stops at a CUDA file.
: "${major:?}" "${system_major:?}" "${library_folder?}" "${gcc_home:?}"
here=${0%/*} output=a.out previous='' is_traced='' is_final=yes
for word; do
    [ "$previous" != -o ] || output=$word
    case $word in
        -t | --trace) is_traced=yes ;;
        -r) is_final='' library_folder='' ;;
        -static | --no-dynamic-linker) library_folder='' ;;
    esac
    previous=$word
done
[ -z "$is_final" ] || set -- "$@" --defsym=cuda_hdrfix_exec_must_compile_and_link_the_whole_program=0
# The system's C++ libraries need the libstdc++ of the gcc that built them.
set -- "-L$here" ${library_folder:+-rpath "$library_folder"} "$@"

# gcc lists its own folders there, after this one.
tool() (
    IFS=:
    for folder in ${COMPILER_PATH:-} $PATH; do
        [ "${folder%/}" = "$here" ] || [ ! -x "$folder/$1" ] || { printf '%s\n' "$folder/$1" && exit; }
    done
    echo "$1"
)
printed=$("$(tool collect2)" "$@" --trace)
status=$?
is_input='\.(l?o|obj|a|rlib|so[.0-9]*)(\(.*)?\)?$'
[ -z "$printed" ] || printf '%s\n' "$printed" | if [ -n "$is_traced" ]; then cat; else grep -Ev "$is_input"; fi

# Any object may be the build's own, and so may a library that lies under the present folder.
set -- /dev/null
while IFS= read -r file; do
    case $file in
        /usr/lib* | /lib* | "$here"/* | "$gcc_home"/lib/* | "${CONDA_PREFIX:-/usr}"/lib/* | */site-packages/*) ;;
        *.o | *.lo | *.obj | [!/]* | "$PWD"/*) set -- "$@" "$file" ;;
    esac
done <<INPUTS
$(printf '%s\n' "$printed" | grep -E "$is_input" | sed 's/^trace: //; s/\(\.a\)(.*/\1/' | sort -u)
INPUTS

# Each names the compilers that had a part in it. A library may have come ready-made, so there only the
# system's gcc counts. A shared one also names the compiler of the C library's start-up files.
readelf=$(tool readelf)
stale=$(LC_ALL=C "$readelf" -p .comment "$@" 2>/dev/null | awk -v "major=$major" -v "system_major=$system_major" '
    /^File: / { file = substr($0, 7); sub(/\.a\(.*/, ".a", file) }
    match($0, /GCC: .*\) [0-9]+\./) {
        release = substr($0, RSTART, RLENGTH)
        sub(/.* /, "", release)
        release += 0
        if (file ~ /\.(l?o|obj)$/ ? release != major : release == system_major) other[file] = release
        if (release == major && file ~ /\.so[.0-9]*$/) is_own[file] = 1
    }
    END { for (file in other) if (!(file in is_own)) print other[file], file }' |
    while read -r release file; do
        "$readelf" -sW "$file" | grep -Eq ' _Z|__gxx_personality| FILE .*\.(c[cpx+]+|C)$' &&
            printf '%s: error: gcc %s has compiled this\n' "$file" "$release"
    done | tr -d '\001-\011\013-\037' | sort)
[ -n "$stale" ] || exit "$status"

[ ! -f "$output" ] || rm -f -- "$output"
printf '%s\n' "$stale" \
    "error: cuda-hdrfix: this build has gcc $major, and a program with C++ from both would compute wrong values" \
    "help: delete those files, as with \`make clean\`, and build them through exec too, with no compiler named by its path" >&2
exit 1
