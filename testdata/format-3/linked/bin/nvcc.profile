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
# end of cuda-hdrfix stamp, whose sha256 is a35f2a92ab297a01412d0bd52697862ec4db1abc24f489fe906c4bc40d4dc5d1

# cuda-hdrfix stamp, format 3: this file was a link to ../etc/nvcc.profile
