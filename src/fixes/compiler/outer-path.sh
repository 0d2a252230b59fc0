#!/bin/sh
# Takes these scripts off PATH, so that a bare name means what it would mean without them.
rest=${CUDA_HDRFIX_PATH:-$PATH${CICC_PATH:+:$CICC_PATH}}: outer=
while [ -n "$rest" ]; do
    case ${rest%%:*} in */nvcc.hdrfix | "${0%/*}") ;; *) outer=$outer${rest%%:*}: ;; esac
    rest=${rest#*:}
done
PATH=${outer%:}
