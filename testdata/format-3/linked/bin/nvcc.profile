# cuda-hdrfix stamp, format 3
# To undo: cuda-hdrfix revert
# original sha256: 2c466f886ef47b0d4672325662b715ff1ac273558dc6fda5dcac9a00d8924e07
# fix: newer-gcc
CICC_PATH = $(_HERE_)/nvcc.hdrfix
PATH += $(_HERE_)/nvcc.hdrfix:$(_HERE_):
# end of cuda-hdrfix stamp, whose sha256 is 9db2c7732676c5951f04b23aa3b25106badd8d03f5601a4b8c198445cdf54a91
TOP = $(_HERE_)/..
INCLUDES += "-I$(TOP)/include"
LIBRARIES =+ "-L$(TOP)/lib$(_TARGET_SIZE_)"
# cuda-hdrfix stamp, format 2
# To undo: cuda-hdrfix revert
# original sha256: 2c466f886ef47b0d4672325662b715ff1ac273558dc6fda5dcac9a00d8924e07
# fix: newer-gcc
CUDA_HDRFIX_PROGRAMS = -B$(_HERE_)/nvcc.hdrfix
CUDA_HDRFIX_SPECS = -specs=$(_HERE_)/nvcc.hdrfix/bridge.specs
CUDA_HDRFIX_REST = -Wno-unused-command-line-argument -D__CUDA_HDRFIX_END=
INCLUDES =+ $(_SPACE_) "-I$(_HERE_)/../include/"$_SPACE_"$CUDA_HDRFIX_PROGRAMS"$_SPACE_"$CUDA_HDRFIX_SPECS"$_SPACE_$CUDA_HDRFIX_REST/..
CUDA_HDRFIX_PATH = $(PATH):$(CICC_PATH)
CICC_PATH = $(_HERE_)/nvcc.hdrfix
PATH += $(_HERE_)/nvcc.hdrfix:
# end of cuda-hdrfix stamp, whose sha256 is 6de43a52829d7a4ddc568aca504d76d03403b45bc8dc102303a852cf9809d05e

# cuda-hdrfix stamp, format 3: this file was a link to ../etc/nvcc.profile
