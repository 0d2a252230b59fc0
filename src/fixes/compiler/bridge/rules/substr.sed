// nvcc does not let these overloads stand beside one without a qualifier. They only spare a copy,
// and gcc 15 does without them.
//
// Rewrites: bits/basic_string.h
// Fails without it: CUDA 13.3, gcc 16, c++23
//   #include <string>
s/^\([[:space:]]*\)substr\((size_type __pos[^)]*) &&\)$/\1_M_unused_substr\2/
