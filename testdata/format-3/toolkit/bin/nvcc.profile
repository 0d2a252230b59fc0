# cuda-hdrfix stamp, format 3
# To undo: cuda-hdrfix revert
# original sha256: 2c466f886ef47b0d4672325662b715ff1ac273558dc6fda5dcac9a00d8924e07
# fix: host-compiler
CICC_PATH = $(_HERE_)/nvcc.hdrfix
PATH += $(_HERE_)/nvcc.hdrfix:$(_HERE_):
# end of cuda-hdrfix stamp, whose sha256 is 43f78df9c51473485d20f0f54478230a6dd0e5302de080eac28109157dc2db05
TOP = $(_HERE_)/..
INCLUDES += "-I$(TOP)/include"
LIBRARIES =+ "-L$(TOP)/lib$(_TARGET_SIZE_)"
# cuda-hdrfix stamp, format 2
# To undo: cuda-hdrfix revert
# original sha256: 2c466f886ef47b0d4672325662b715ff1ac273558dc6fda5dcac9a00d8924e07
# fix: host-compiler
CUDA_HDRFIX_PATH = $(PATH):$(CICC_PATH)
CICC_PATH = $(_HERE_)/nvcc.hdrfix
PATH += $(_HERE_)/nvcc.hdrfix:
# fix: newer-gcc
CUDA_HDRFIX_PROGRAMS = -B$(_HERE_)/nvcc.hdrfix
CUDA_HDRFIX_SPECS = -specs=$(_HERE_)/nvcc.hdrfix/bridge.specs
CUDA_HDRFIX_REST = -Wno-unused-command-line-argument -D__CUDA_HDRFIX_END=
INCLUDES =+ $(_SPACE_) "-I$(_HERE_)/../include/"$_SPACE_"$CUDA_HDRFIX_PROGRAMS"$_SPACE_"$CUDA_HDRFIX_SPECS"$_SPACE_$CUDA_HDRFIX_REST/..
# end of cuda-hdrfix stamp, whose sha256 is 50ea1c1e7b5d8a32af94cbb846b1078a81f24663e6d0850dd8cbeacbb10f9a49
