// libstdc++ uses any builtin that gcc claims, and nvcc lacks the new ones. Under another name, a
// builtin fails the test of __has_builtin.
//
// Fails without it: CUDA 12.9, gcc 15, c++17
//   #include <vector>
#define _GLIBCXX_DO_NOT_USE_BUILTIN_TRAITS 1
#define __builtin_operator_new __cuda_hdrfix_operator_new
#define __builtin_operator_delete __cuda_hdrfix_operator_delete
#if __CUDA_HDRFIX_NVCC < 1208
#define __is_array __cuda_hdrfix_is_array
#define __is_object __cuda_hdrfix_is_object
#define __type_pack_element __cuda_hdrfix_type_pack_element
#endif
#if __CUDA_HDRFIX_NVCC < 1204
#define __is_convertible __cuda_hdrfix_is_convertible
#define __is_nothrow_convertible __cuda_hdrfix_is_nothrow_convertible
#define __reference_constructs_from_temporary __cuda_hdrfix_constructs_from_temporary
#define __reference_converts_from_temporary __cuda_hdrfix_converts_from_temporary
#define __remove_cv __cuda_hdrfix_remove_cv
#define __remove_cvref __cuda_hdrfix_remove_cvref
#define __remove_reference __cuda_hdrfix_remove_reference
#endif
