TOP = $(_HERE_)/..
INCLUDES += "-I$(TOP)/include"
LIBRARIES =+ "-L$(TOP)/lib$(_TARGET_SIZE_)"
# cuda-hdrfix stamp, format 2
# To undo: cuda-hdrfix revert
# original sha256: 2c466f886ef47b0d4672325662b715ff1ac273558dc6fda5dcac9a00d8924e07
# fix: host-compiler
CUDA_HDRFIX_PATH = $(PATH):$(CICC_PATH)/.
CICC_PATH = $(_HERE_)/nvcc.hdrfix
PATH += $(CICC_PATH):
# end of cuda-hdrfix stamp, whose sha256 is 3d431bf603c2a15f691ba1a3e9e7a60a784e10fe28722e9453cff1a31abd366d
