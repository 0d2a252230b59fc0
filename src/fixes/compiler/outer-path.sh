#!/bin/sh
# Takes these scripts off PATH, so that a bare name means what it would mean without them.
# shellcheck disable=SC2034 # a later part of the script may read it
inner_path=$PATH
rest=${CUDA_HDRFIX_PATH:-$PATH${CICC_PATH:+:$CICC_PATH}}: outer=
while [ -n "$rest" ]; do
    case ${rest%%:*} in */nvcc.hdrfix | "${0%/*}") ;; *) outer=$outer${rest%%:*}: ;; esac
    rest=${rest#*:}
done
PATH=${outer%:}
