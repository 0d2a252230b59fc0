#!/bin/sh
# As much of nvcc as `fix` depends on. $NVCC is the path that it was called by.
here=$(dirname "$(command -v "$NVCC")")
compiler=${NVCC_CCBIN:-gcc} previous=
# shellcheck disable=SC2086 # nvcc splits them too
for word in ${NVCC_PREPEND_FLAGS:-} "$@"; do
    [ "$previous" = -ccbin ] && compiler=$word
    previous=$word
    case $word in
        --version) echo 'Cuda compilation tools, release 12.8, V12.8.1' && exit ;;
        --dryrun) exit 1 ;;
    esac
done
grep -q '^PATH += .*nvcc.hdrfix' "$here/nvcc.profile" && PATH=$here/nvcc.hdrfix:$PATH
used=$("$compiler" -D__CUDACC__ -E) || { echo "$used" && exit 1; }
case ${NVCC_PREPEND_FLAGS:-} in *overlay*) ;; *)
    grep -q HDRFIX "$here/../include/crt/math_functions.h" || {
        echo "/usr/include/bits/mathcalls.h(79): error: exception specification is incompatible with that of previous function \"cospi\" (declared at line 1 of $here/../include/crt/math_functions.h)"
        exit 1
    } ;;
esac
case $used:$(cat "$here/nvcc.profile")${NVCC_PREPEND_FLAGS:-} in
    gcc?1[0-4]:* | gcc*bridge.specs* | clang?1?:*) echo "built with $used" ;;
    gcc*) echo "$here/../include/crt/host_config.h:3:2: error: #error -- unsupported GNU version! gcc versions later than 14" && exit 1 ;;
    *) echo "$here/../include/crt/host_config.h:6:2: error: -- unsupported clang version! clang version must be less than 20" && exit 1 ;;
esac
