TOP = $(_HERE_)/..
INCLUDES += "-I$(TOP)/include"
LIBRARIES =+ "-L$(TOP)/lib$(_TARGET_SIZE_)"
# cuda-hdrfix stamp, format 2
# To undo: cuda-hdrfix revert
# original sha256: 2c466f886ef47b0d4672325662b715ff1ac273558dc6fda5dcac9a00d8924e07
# fix: newer-gcc
INCLUDES =+ $(_SPACE_) "-specs=$(_HERE_)/nvcc.hdrfix/specs" -Wno-unused-command-line-argument
# end of cuda-hdrfix stamp, whose sha256 is 60e6bc380459667415896995e5bf31a3b8e81c857c9e0bedbc158140a2a38bda
