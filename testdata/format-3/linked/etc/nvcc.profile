TOP = $(_HERE_)/..
INCLUDES += "-I$(TOP)/include"
LIBRARIES =+ "-L$(TOP)/lib$(_TARGET_SIZE_)"