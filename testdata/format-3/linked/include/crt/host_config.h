/* cuda-hdrfix stamp, format 2 */
/* To undo: cuda-hdrfix revert */
/* original sha256: 7eaf274b523be322ea94784b6c6b27e9e3d6b32b390145ceb9f260a0fab2aa79 */
/* fix: newer-gcc */
#if defined(__NVCC__) && defined(__CUDACC__) && defined(__cplusplus) && defined(__GNUC__)
#if !defined(__PGIC__) && !defined(__INTEL_COMPILER)
#define __CUDA_HDRFIX_NVCC (__CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__)
#if defined(__CUDA_HDRFIX_BRIDGE) || defined(__clang__) && !defined(__INTEL_CLANG_COMPILER) && __clang_major__ > 19 && __clang_major__ <= 23
#pragma GCC system_header
struct __cuda_hdrfix_bridge_fb73242532df5946;
#define __CUDA_HDRFIX__atomic_add_fetch ~,1
#define __CUDA_HDRFIX__atomic_always_lock_free ~,1
#define __CUDA_HDRFIX__atomic_and_fetch ~,1
#define __CUDA_HDRFIX__atomic_clear ~,1
#define __CUDA_HDRFIX__atomic_compare_exchange ~,1
#define __CUDA_HDRFIX__atomic_compare_exchange_n ~,1
#define __CUDA_HDRFIX__atomic_exchange ~,1
#define __CUDA_HDRFIX__atomic_exchange_n ~,1
#define __CUDA_HDRFIX__atomic_fetch_add ~,1
#define __CUDA_HDRFIX__atomic_fetch_and ~,1
#define __CUDA_HDRFIX__atomic_fetch_nand ~,1
#define __CUDA_HDRFIX__atomic_fetch_or ~,1
#define __CUDA_HDRFIX__atomic_fetch_sub ~,1
#define __CUDA_HDRFIX__atomic_fetch_xor ~,1
#define __CUDA_HDRFIX__atomic_is_lock_free ~,1
#define __CUDA_HDRFIX__atomic_load ~,1
#define __CUDA_HDRFIX__atomic_load_n ~,1
#define __CUDA_HDRFIX__atomic_nand_fetch ~,1
#define __CUDA_HDRFIX__atomic_or_fetch ~,1
#define __CUDA_HDRFIX__atomic_signal_fence ~,1
#define __CUDA_HDRFIX__atomic_store ~,1
#define __CUDA_HDRFIX__atomic_store_n ~,1
#define __CUDA_HDRFIX__atomic_sub_fetch ~,1
#define __CUDA_HDRFIX__atomic_test_and_set ~,1
#define __CUDA_HDRFIX__atomic_thread_fence ~,1
#define __CUDA_HDRFIX__atomic_xor_fetch ~,1
#define __CUDA_HDRFIX__builtin___clear_cache ~,1
#define __CUDA_HDRFIX__builtin___memcpy_chk ~,1
#define __CUDA_HDRFIX__builtin___memmove_chk ~,1
#define __CUDA_HDRFIX__builtin___mempcpy_chk ~,1
#define __CUDA_HDRFIX__builtin___memset_chk ~,1
#define __CUDA_HDRFIX__builtin___printf_chk ~,1
#define __CUDA_HDRFIX__builtin___snprintf_chk ~,1
#define __CUDA_HDRFIX__builtin___sprintf_chk ~,1
#define __CUDA_HDRFIX__builtin___stpcpy_chk ~,1
#define __CUDA_HDRFIX__builtin___stpncpy_chk ~,1
#define __CUDA_HDRFIX__builtin___strcat_chk ~,1
#define __CUDA_HDRFIX__builtin___strcpy_chk ~,1
#define __CUDA_HDRFIX__builtin___strncat_chk ~,1
#define __CUDA_HDRFIX__builtin___strncpy_chk ~,1
#define __CUDA_HDRFIX__builtin___vprintf_chk ~,1
#define __CUDA_HDRFIX__builtin___vsnprintf_chk ~,1
#define __CUDA_HDRFIX__builtin___vsprintf_chk ~,1
#define __CUDA_HDRFIX__builtin_abort ~,1
#define __CUDA_HDRFIX__builtin_abs ~,1
#define __CUDA_HDRFIX__builtin_acos ~,1
#define __CUDA_HDRFIX__builtin_acosf ~,1
#define __CUDA_HDRFIX__builtin_acosh ~,1
#define __CUDA_HDRFIX__builtin_acoshf ~,1
#define __CUDA_HDRFIX__builtin_acoshl ~,1
#define __CUDA_HDRFIX__builtin_acosl ~,1
#define __CUDA_HDRFIX__builtin_add_overflow ~,1
#define __CUDA_HDRFIX__builtin_addc ~,1
#define __CUDA_HDRFIX__builtin_addcl ~,1
#define __CUDA_HDRFIX__builtin_addcll ~,1
#define __CUDA_HDRFIX__builtin_addressof ~,1
#define __CUDA_HDRFIX__builtin_alloca ~,1
#define __CUDA_HDRFIX__builtin_alloca_with_align ~,1
#define __CUDA_HDRFIX__builtin_asin ~,1
#define __CUDA_HDRFIX__builtin_asinf ~,1
#define __CUDA_HDRFIX__builtin_asinh ~,1
#define __CUDA_HDRFIX__builtin_asinhf ~,1
#define __CUDA_HDRFIX__builtin_asinhl ~,1
#define __CUDA_HDRFIX__builtin_asinl ~,1
#define __CUDA_HDRFIX__builtin_assume_aligned ~,1
#define __CUDA_HDRFIX__builtin_atan ~,1
#define __CUDA_HDRFIX__builtin_atan2 ~,1
#define __CUDA_HDRFIX__builtin_atan2f ~,1
#define __CUDA_HDRFIX__builtin_atan2l ~,1
#define __CUDA_HDRFIX__builtin_atanf ~,1
#define __CUDA_HDRFIX__builtin_atanh ~,1
#define __CUDA_HDRFIX__builtin_atanhf ~,1
#define __CUDA_HDRFIX__builtin_atanhl ~,1
#define __CUDA_HDRFIX__builtin_atanl ~,1
#define __CUDA_HDRFIX__builtin_bcmp ~,1
#define __CUDA_HDRFIX__builtin_bcopy ~,1
#define __CUDA_HDRFIX__builtin_bit_cast ~,1
#define __CUDA_HDRFIX__builtin_bswap16 ~,1
#define __CUDA_HDRFIX__builtin_bswap32 ~,1
#define __CUDA_HDRFIX__builtin_bswap64 ~,1
#define __CUDA_HDRFIX__builtin_bzero ~,1
#define __CUDA_HDRFIX__builtin_cabs ~,1
#define __CUDA_HDRFIX__builtin_cabsf ~,1
#define __CUDA_HDRFIX__builtin_cabsl ~,1
#define __CUDA_HDRFIX__builtin_cacos ~,1
#define __CUDA_HDRFIX__builtin_cacosf ~,1
#define __CUDA_HDRFIX__builtin_cacosh ~,1
#define __CUDA_HDRFIX__builtin_cacoshf ~,1
#define __CUDA_HDRFIX__builtin_cacoshl ~,1
#define __CUDA_HDRFIX__builtin_cacosl ~,1
#define __CUDA_HDRFIX__builtin_calloc ~,1
#define __CUDA_HDRFIX__builtin_carg ~,1
#define __CUDA_HDRFIX__builtin_cargf ~,1
#define __CUDA_HDRFIX__builtin_cargl ~,1
#define __CUDA_HDRFIX__builtin_casin ~,1
#define __CUDA_HDRFIX__builtin_casinf ~,1
#define __CUDA_HDRFIX__builtin_casinh ~,1
#define __CUDA_HDRFIX__builtin_casinhf ~,1
#define __CUDA_HDRFIX__builtin_casinhl ~,1
#define __CUDA_HDRFIX__builtin_casinl ~,1
#define __CUDA_HDRFIX__builtin_catan ~,1
#define __CUDA_HDRFIX__builtin_catanf ~,1
#define __CUDA_HDRFIX__builtin_catanh ~,1
#define __CUDA_HDRFIX__builtin_catanhf ~,1
#define __CUDA_HDRFIX__builtin_catanhl ~,1
#define __CUDA_HDRFIX__builtin_catanl ~,1
#define __CUDA_HDRFIX__builtin_cbrt ~,1
#define __CUDA_HDRFIX__builtin_cbrtf ~,1
#define __CUDA_HDRFIX__builtin_cbrtl ~,1
#define __CUDA_HDRFIX__builtin_ccos ~,1
#define __CUDA_HDRFIX__builtin_ccosf ~,1
#define __CUDA_HDRFIX__builtin_ccosh ~,1
#define __CUDA_HDRFIX__builtin_ccoshf ~,1
#define __CUDA_HDRFIX__builtin_ccoshl ~,1
#define __CUDA_HDRFIX__builtin_ccosl ~,1
#define __CUDA_HDRFIX__builtin_ceil ~,1
#define __CUDA_HDRFIX__builtin_ceilf ~,1
#define __CUDA_HDRFIX__builtin_ceill ~,1
#define __CUDA_HDRFIX__builtin_cexp ~,1
#define __CUDA_HDRFIX__builtin_cexpf ~,1
#define __CUDA_HDRFIX__builtin_cexpl ~,1
#define __CUDA_HDRFIX__builtin_cimag ~,1
#define __CUDA_HDRFIX__builtin_cimagf ~,1
#define __CUDA_HDRFIX__builtin_cimagl ~,1
#define __CUDA_HDRFIX__builtin_classify_type ~,1
#define __CUDA_HDRFIX__builtin_clog ~,1
#define __CUDA_HDRFIX__builtin_clogf ~,1
#define __CUDA_HDRFIX__builtin_clogl ~,1
#define __CUDA_HDRFIX__builtin_clrsb ~,1
#define __CUDA_HDRFIX__builtin_clrsbl ~,1
#define __CUDA_HDRFIX__builtin_clrsbll ~,1
#define __CUDA_HDRFIX__builtin_clz ~,1
#define __CUDA_HDRFIX__builtin_clzl ~,1
#define __CUDA_HDRFIX__builtin_clzll ~,1
#define __CUDA_HDRFIX__builtin_conj ~,1
#define __CUDA_HDRFIX__builtin_conjf ~,1
#define __CUDA_HDRFIX__builtin_conjl ~,1
#define __CUDA_HDRFIX__builtin_constant_p ~,1
#define __CUDA_HDRFIX__builtin_convertvector ~,1
#define __CUDA_HDRFIX__builtin_copysign ~,1
#define __CUDA_HDRFIX__builtin_copysignf ~,1
#define __CUDA_HDRFIX__builtin_copysignl ~,1
#define __CUDA_HDRFIX__builtin_cos ~,1
#define __CUDA_HDRFIX__builtin_cosf ~,1
#define __CUDA_HDRFIX__builtin_cosh ~,1
#define __CUDA_HDRFIX__builtin_coshf ~,1
#define __CUDA_HDRFIX__builtin_coshl ~,1
#define __CUDA_HDRFIX__builtin_cosl ~,1
#define __CUDA_HDRFIX__builtin_cpow ~,1
#define __CUDA_HDRFIX__builtin_cpowf ~,1
#define __CUDA_HDRFIX__builtin_cpowl ~,1
#define __CUDA_HDRFIX__builtin_cproj ~,1
#define __CUDA_HDRFIX__builtin_cprojf ~,1
#define __CUDA_HDRFIX__builtin_cprojl ~,1
#define __CUDA_HDRFIX__builtin_cpu_init ~,1
#define __CUDA_HDRFIX__builtin_cpu_is ~,1
#define __CUDA_HDRFIX__builtin_cpu_supports ~,1
#define __CUDA_HDRFIX__builtin_creal ~,1
#define __CUDA_HDRFIX__builtin_crealf ~,1
#define __CUDA_HDRFIX__builtin_creall ~,1
#define __CUDA_HDRFIX__builtin_csin ~,1
#define __CUDA_HDRFIX__builtin_csinf ~,1
#define __CUDA_HDRFIX__builtin_csinh ~,1
#define __CUDA_HDRFIX__builtin_csinhf ~,1
#define __CUDA_HDRFIX__builtin_csinhl ~,1
#define __CUDA_HDRFIX__builtin_csinl ~,1
#define __CUDA_HDRFIX__builtin_csqrt ~,1
#define __CUDA_HDRFIX__builtin_csqrtf ~,1
#define __CUDA_HDRFIX__builtin_csqrtl ~,1
#define __CUDA_HDRFIX__builtin_ctan ~,1
#define __CUDA_HDRFIX__builtin_ctanf ~,1
#define __CUDA_HDRFIX__builtin_ctanh ~,1
#define __CUDA_HDRFIX__builtin_ctanhf ~,1
#define __CUDA_HDRFIX__builtin_ctanhl ~,1
#define __CUDA_HDRFIX__builtin_ctanl ~,1
#define __CUDA_HDRFIX__builtin_ctz ~,1
#define __CUDA_HDRFIX__builtin_ctzl ~,1
#define __CUDA_HDRFIX__builtin_ctzll ~,1
#define __CUDA_HDRFIX__builtin_dwarf_cfa ~,1
#define __CUDA_HDRFIX__builtin_dwarf_sp_column ~,1
#define __CUDA_HDRFIX__builtin_dynamic_object_size ~,1
#define __CUDA_HDRFIX__builtin_eh_return ~,1
#define __CUDA_HDRFIX__builtin_eh_return_data_regno ~,1
#define __CUDA_HDRFIX__builtin_erf ~,1
#define __CUDA_HDRFIX__builtin_erfc ~,1
#define __CUDA_HDRFIX__builtin_erfcf ~,1
#define __CUDA_HDRFIX__builtin_erfcl ~,1
#define __CUDA_HDRFIX__builtin_erff ~,1
#define __CUDA_HDRFIX__builtin_erfl ~,1
#define __CUDA_HDRFIX__builtin_exp ~,1
#define __CUDA_HDRFIX__builtin_exp10 ~,1
#define __CUDA_HDRFIX__builtin_exp10f ~,1
#define __CUDA_HDRFIX__builtin_exp10l ~,1
#define __CUDA_HDRFIX__builtin_exp2 ~,1
#define __CUDA_HDRFIX__builtin_exp2f ~,1
#define __CUDA_HDRFIX__builtin_exp2l ~,1
#define __CUDA_HDRFIX__builtin_expect ~,1
#define __CUDA_HDRFIX__builtin_expect_with_probability ~,1
#define __CUDA_HDRFIX__builtin_expf ~,1
#define __CUDA_HDRFIX__builtin_expl ~,1
#define __CUDA_HDRFIX__builtin_expm1 ~,1
#define __CUDA_HDRFIX__builtin_expm1f ~,1
#define __CUDA_HDRFIX__builtin_expm1l ~,1
#define __CUDA_HDRFIX__builtin_extend_pointer ~,1
#define __CUDA_HDRFIX__builtin_extract_return_addr ~,1
#define __CUDA_HDRFIX__builtin_fabs ~,1
#define __CUDA_HDRFIX__builtin_fabsf ~,1
#define __CUDA_HDRFIX__builtin_fabsl ~,1
#define __CUDA_HDRFIX__builtin_fdim ~,1
#define __CUDA_HDRFIX__builtin_fdimf ~,1
#define __CUDA_HDRFIX__builtin_fdiml ~,1
#define __CUDA_HDRFIX__builtin_ffs ~,1
#define __CUDA_HDRFIX__builtin_ffsl ~,1
#define __CUDA_HDRFIX__builtin_ffsll ~,1
#define __CUDA_HDRFIX__builtin_floor ~,1
#define __CUDA_HDRFIX__builtin_floorf ~,1
#define __CUDA_HDRFIX__builtin_floorl ~,1
#define __CUDA_HDRFIX__builtin_fma ~,1
#define __CUDA_HDRFIX__builtin_fmaf ~,1
#define __CUDA_HDRFIX__builtin_fmal ~,1
#define __CUDA_HDRFIX__builtin_fmax ~,1
#define __CUDA_HDRFIX__builtin_fmaxf ~,1
#define __CUDA_HDRFIX__builtin_fmaxl ~,1
#define __CUDA_HDRFIX__builtin_fmin ~,1
#define __CUDA_HDRFIX__builtin_fminf ~,1
#define __CUDA_HDRFIX__builtin_fminl ~,1
#define __CUDA_HDRFIX__builtin_fmod ~,1
#define __CUDA_HDRFIX__builtin_fmodf ~,1
#define __CUDA_HDRFIX__builtin_fmodl ~,1
#define __CUDA_HDRFIX__builtin_fpclassify ~,1
#define __CUDA_HDRFIX__builtin_frame_address ~,1
#define __CUDA_HDRFIX__builtin_free ~,1
#define __CUDA_HDRFIX__builtin_frexp ~,1
#define __CUDA_HDRFIX__builtin_frexpf ~,1
#define __CUDA_HDRFIX__builtin_frexpl ~,1
#define __CUDA_HDRFIX__builtin_frob_return_addr ~,1
#define __CUDA_HDRFIX__builtin_huge_val ~,1
#define __CUDA_HDRFIX__builtin_huge_valf ~,1
#define __CUDA_HDRFIX__builtin_huge_vall ~,1
#define __CUDA_HDRFIX__builtin_hypot ~,1
#define __CUDA_HDRFIX__builtin_hypotf ~,1
#define __CUDA_HDRFIX__builtin_hypotl ~,1
#define __CUDA_HDRFIX__builtin_ilogb ~,1
#define __CUDA_HDRFIX__builtin_ilogbf ~,1
#define __CUDA_HDRFIX__builtin_ilogbl ~,1
#define __CUDA_HDRFIX__builtin_index ~,1
#define __CUDA_HDRFIX__builtin_inf ~,1
#define __CUDA_HDRFIX__builtin_inff ~,1
#define __CUDA_HDRFIX__builtin_infl ~,1
#define __CUDA_HDRFIX__builtin_init_dwarf_reg_size_table ~,1
#define __CUDA_HDRFIX__builtin_is_constant_evaluated ~,1
#define __CUDA_HDRFIX__builtin_isfinite ~,1
#define __CUDA_HDRFIX__builtin_isgreater ~,1
#define __CUDA_HDRFIX__builtin_isgreaterequal ~,1
#define __CUDA_HDRFIX__builtin_isinf ~,1
#define __CUDA_HDRFIX__builtin_isinf_sign ~,1
#define __CUDA_HDRFIX__builtin_isless ~,1
#define __CUDA_HDRFIX__builtin_islessequal ~,1
#define __CUDA_HDRFIX__builtin_islessgreater ~,1
#define __CUDA_HDRFIX__builtin_isnan ~,1
#define __CUDA_HDRFIX__builtin_isnormal ~,1
#define __CUDA_HDRFIX__builtin_issignaling ~,1
#define __CUDA_HDRFIX__builtin_isunordered ~,1
#define __CUDA_HDRFIX__builtin_labs ~,1
#define __CUDA_HDRFIX__builtin_launder ~,1
#define __CUDA_HDRFIX__builtin_ldexp ~,1
#define __CUDA_HDRFIX__builtin_ldexpf ~,1
#define __CUDA_HDRFIX__builtin_ldexpl ~,1
#define __CUDA_HDRFIX__builtin_lgamma ~,1
#define __CUDA_HDRFIX__builtin_lgammaf ~,1
#define __CUDA_HDRFIX__builtin_lgammal ~,1
#define __CUDA_HDRFIX__builtin_llabs ~,1
#define __CUDA_HDRFIX__builtin_llrint ~,1
#define __CUDA_HDRFIX__builtin_llrintf ~,1
#define __CUDA_HDRFIX__builtin_llrintl ~,1
#define __CUDA_HDRFIX__builtin_llround ~,1
#define __CUDA_HDRFIX__builtin_llroundf ~,1
#define __CUDA_HDRFIX__builtin_llroundl ~,1
#define __CUDA_HDRFIX__builtin_log ~,1
#define __CUDA_HDRFIX__builtin_log10 ~,1
#define __CUDA_HDRFIX__builtin_log10f ~,1
#define __CUDA_HDRFIX__builtin_log10l ~,1
#define __CUDA_HDRFIX__builtin_log1p ~,1
#define __CUDA_HDRFIX__builtin_log1pf ~,1
#define __CUDA_HDRFIX__builtin_log1pl ~,1
#define __CUDA_HDRFIX__builtin_log2 ~,1
#define __CUDA_HDRFIX__builtin_log2f ~,1
#define __CUDA_HDRFIX__builtin_log2l ~,1
#define __CUDA_HDRFIX__builtin_logb ~,1
#define __CUDA_HDRFIX__builtin_logbf ~,1
#define __CUDA_HDRFIX__builtin_logbl ~,1
#define __CUDA_HDRFIX__builtin_logf ~,1
#define __CUDA_HDRFIX__builtin_logl ~,1
#define __CUDA_HDRFIX__builtin_longjmp ~,1
#define __CUDA_HDRFIX__builtin_lrint ~,1
#define __CUDA_HDRFIX__builtin_lrintf ~,1
#define __CUDA_HDRFIX__builtin_lrintl ~,1
#define __CUDA_HDRFIX__builtin_lround ~,1
#define __CUDA_HDRFIX__builtin_lroundf ~,1
#define __CUDA_HDRFIX__builtin_lroundl ~,1
#define __CUDA_HDRFIX__builtin_malloc ~,1
#define __CUDA_HDRFIX__builtin_memchr ~,1
#define __CUDA_HDRFIX__builtin_memcmp ~,1
#define __CUDA_HDRFIX__builtin_memcpy ~,1
#define __CUDA_HDRFIX__builtin_memmove ~,1
#define __CUDA_HDRFIX__builtin_mempcpy ~,1
#define __CUDA_HDRFIX__builtin_memset ~,1
#define __CUDA_HDRFIX__builtin_modf ~,1
#define __CUDA_HDRFIX__builtin_modff ~,1
#define __CUDA_HDRFIX__builtin_modfl ~,1
#define __CUDA_HDRFIX__builtin_ms_va_copy ~,1
#define __CUDA_HDRFIX__builtin_ms_va_end ~,1
#define __CUDA_HDRFIX__builtin_ms_va_start ~,1
#define __CUDA_HDRFIX__builtin_mul_overflow ~,1
#define __CUDA_HDRFIX__builtin_nan ~,1
#define __CUDA_HDRFIX__builtin_nanf ~,1
#define __CUDA_HDRFIX__builtin_nanl ~,1
#define __CUDA_HDRFIX__builtin_nans ~,1
#define __CUDA_HDRFIX__builtin_nansf ~,1
#define __CUDA_HDRFIX__builtin_nansl ~,1
#define __CUDA_HDRFIX__builtin_nearbyint ~,1
#define __CUDA_HDRFIX__builtin_nearbyintf ~,1
#define __CUDA_HDRFIX__builtin_nearbyintl ~,1
#define __CUDA_HDRFIX__builtin_nextafter ~,1
#define __CUDA_HDRFIX__builtin_nextafterf ~,1
#define __CUDA_HDRFIX__builtin_nextafterl ~,1
#define __CUDA_HDRFIX__builtin_nexttoward ~,1
#define __CUDA_HDRFIX__builtin_nexttowardf ~,1
#define __CUDA_HDRFIX__builtin_nexttowardl ~,1
#define __CUDA_HDRFIX__builtin_object_size ~,1
#define __CUDA_HDRFIX__builtin_offsetof ~,1
#define __CUDA_HDRFIX__builtin_parity ~,1
#define __CUDA_HDRFIX__builtin_parityl ~,1
#define __CUDA_HDRFIX__builtin_parityll ~,1
#define __CUDA_HDRFIX__builtin_popcount ~,1
#define __CUDA_HDRFIX__builtin_popcountl ~,1
#define __CUDA_HDRFIX__builtin_popcountll ~,1
#define __CUDA_HDRFIX__builtin_pow ~,1
#define __CUDA_HDRFIX__builtin_powf ~,1
#define __CUDA_HDRFIX__builtin_powi ~,1
#define __CUDA_HDRFIX__builtin_powif ~,1
#define __CUDA_HDRFIX__builtin_powil ~,1
#define __CUDA_HDRFIX__builtin_powl ~,1
#define __CUDA_HDRFIX__builtin_prefetch ~,1
#define __CUDA_HDRFIX__builtin_printf ~,1
#define __CUDA_HDRFIX__builtin_realloc ~,1
#define __CUDA_HDRFIX__builtin_remainder ~,1
#define __CUDA_HDRFIX__builtin_remainderf ~,1
#define __CUDA_HDRFIX__builtin_remainderl ~,1
#define __CUDA_HDRFIX__builtin_remquo ~,1
#define __CUDA_HDRFIX__builtin_remquof ~,1
#define __CUDA_HDRFIX__builtin_remquol ~,1
#define __CUDA_HDRFIX__builtin_return_address ~,1
#define __CUDA_HDRFIX__builtin_rindex ~,1
#define __CUDA_HDRFIX__builtin_rint ~,1
#define __CUDA_HDRFIX__builtin_rintf ~,1
#define __CUDA_HDRFIX__builtin_rintl ~,1
#define __CUDA_HDRFIX__builtin_round ~,1
#define __CUDA_HDRFIX__builtin_roundeven ~,1
#define __CUDA_HDRFIX__builtin_roundevenf ~,1
#define __CUDA_HDRFIX__builtin_roundevenl ~,1
#define __CUDA_HDRFIX__builtin_roundf ~,1
#define __CUDA_HDRFIX__builtin_roundl ~,1
#define __CUDA_HDRFIX__builtin_sadd_overflow ~,1
#define __CUDA_HDRFIX__builtin_saddl_overflow ~,1
#define __CUDA_HDRFIX__builtin_saddll_overflow ~,1
#define __CUDA_HDRFIX__builtin_scalbln ~,1
#define __CUDA_HDRFIX__builtin_scalblnf ~,1
#define __CUDA_HDRFIX__builtin_scalblnl ~,1
#define __CUDA_HDRFIX__builtin_scalbn ~,1
#define __CUDA_HDRFIX__builtin_scalbnf ~,1
#define __CUDA_HDRFIX__builtin_scalbnl ~,1
#define __CUDA_HDRFIX__builtin_scanf ~,1
#define __CUDA_HDRFIX__builtin_setjmp ~,1
#define __CUDA_HDRFIX__builtin_signbit ~,1
#define __CUDA_HDRFIX__builtin_signbitf ~,1
#define __CUDA_HDRFIX__builtin_signbitl ~,1
#define __CUDA_HDRFIX__builtin_sin ~,1
#define __CUDA_HDRFIX__builtin_sinf ~,1
#define __CUDA_HDRFIX__builtin_sinh ~,1
#define __CUDA_HDRFIX__builtin_sinhf ~,1
#define __CUDA_HDRFIX__builtin_sinhl ~,1
#define __CUDA_HDRFIX__builtin_sinl ~,1
#define __CUDA_HDRFIX__builtin_smul_overflow ~,1
#define __CUDA_HDRFIX__builtin_smull_overflow ~,1
#define __CUDA_HDRFIX__builtin_smulll_overflow ~,1
#define __CUDA_HDRFIX__builtin_snprintf ~,1
#define __CUDA_HDRFIX__builtin_source_location ~,1
#define __CUDA_HDRFIX__builtin_sprintf ~,1
#define __CUDA_HDRFIX__builtin_sqrt ~,1
#define __CUDA_HDRFIX__builtin_sqrtf ~,1
#define __CUDA_HDRFIX__builtin_sqrtl ~,1
#define __CUDA_HDRFIX__builtin_sscanf ~,1
#define __CUDA_HDRFIX__builtin_ssub_overflow ~,1
#define __CUDA_HDRFIX__builtin_ssubl_overflow ~,1
#define __CUDA_HDRFIX__builtin_ssubll_overflow ~,1
#define __CUDA_HDRFIX__builtin_stpcpy ~,1
#define __CUDA_HDRFIX__builtin_stpncpy ~,1
#define __CUDA_HDRFIX__builtin_strcasecmp ~,1
#define __CUDA_HDRFIX__builtin_strcat ~,1
#define __CUDA_HDRFIX__builtin_strchr ~,1
#define __CUDA_HDRFIX__builtin_strcmp ~,1
#define __CUDA_HDRFIX__builtin_strcpy ~,1
#define __CUDA_HDRFIX__builtin_strcspn ~,1
#define __CUDA_HDRFIX__builtin_strdup ~,1
#define __CUDA_HDRFIX__builtin_strlen ~,1
#define __CUDA_HDRFIX__builtin_strncasecmp ~,1
#define __CUDA_HDRFIX__builtin_strncat ~,1
#define __CUDA_HDRFIX__builtin_strncmp ~,1
#define __CUDA_HDRFIX__builtin_strncpy ~,1
#define __CUDA_HDRFIX__builtin_strndup ~,1
#define __CUDA_HDRFIX__builtin_strpbrk ~,1
#define __CUDA_HDRFIX__builtin_strrchr ~,1
#define __CUDA_HDRFIX__builtin_strspn ~,1
#define __CUDA_HDRFIX__builtin_strstr ~,1
#define __CUDA_HDRFIX__builtin_sub_overflow ~,1
#define __CUDA_HDRFIX__builtin_subc ~,1
#define __CUDA_HDRFIX__builtin_subcl ~,1
#define __CUDA_HDRFIX__builtin_subcll ~,1
#define __CUDA_HDRFIX__builtin_tan ~,1
#define __CUDA_HDRFIX__builtin_tanf ~,1
#define __CUDA_HDRFIX__builtin_tanh ~,1
#define __CUDA_HDRFIX__builtin_tanhf ~,1
#define __CUDA_HDRFIX__builtin_tanhl ~,1
#define __CUDA_HDRFIX__builtin_tanl ~,1
#define __CUDA_HDRFIX__builtin_tgamma ~,1
#define __CUDA_HDRFIX__builtin_tgammaf ~,1
#define __CUDA_HDRFIX__builtin_tgammal ~,1
#define __CUDA_HDRFIX__builtin_thread_pointer ~,1
#define __CUDA_HDRFIX__builtin_trap ~,1
#define __CUDA_HDRFIX__builtin_trunc ~,1
#define __CUDA_HDRFIX__builtin_truncf ~,1
#define __CUDA_HDRFIX__builtin_truncl ~,1
#define __CUDA_HDRFIX__builtin_uadd_overflow ~,1
#define __CUDA_HDRFIX__builtin_uaddl_overflow ~,1
#define __CUDA_HDRFIX__builtin_uaddll_overflow ~,1
#define __CUDA_HDRFIX__builtin_umul_overflow ~,1
#define __CUDA_HDRFIX__builtin_umull_overflow ~,1
#define __CUDA_HDRFIX__builtin_umulll_overflow ~,1
#define __CUDA_HDRFIX__builtin_unreachable ~,1
#define __CUDA_HDRFIX__builtin_unwind_init ~,1
#define __CUDA_HDRFIX__builtin_usub_overflow ~,1
#define __CUDA_HDRFIX__builtin_usubl_overflow ~,1
#define __CUDA_HDRFIX__builtin_usubll_overflow ~,1
#define __CUDA_HDRFIX__builtin_va_copy ~,1
#define __CUDA_HDRFIX__builtin_va_end ~,1
#define __CUDA_HDRFIX__builtin_va_start ~,1
#define __CUDA_HDRFIX__builtin_vprintf ~,1
#define __CUDA_HDRFIX__builtin_vscanf ~,1
#define __CUDA_HDRFIX__builtin_vsnprintf ~,1
#define __CUDA_HDRFIX__builtin_vsprintf ~,1
#define __CUDA_HDRFIX__builtin_vsscanf ~,1
#define __CUDA_HDRFIX__has_nothrow_assign ~,1
#define __CUDA_HDRFIX__has_nothrow_constructor ~,1
#define __CUDA_HDRFIX__has_nothrow_copy ~,1
#define __CUDA_HDRFIX__has_trivial_assign ~,1
#define __CUDA_HDRFIX__has_trivial_constructor ~,1
#define __CUDA_HDRFIX__has_trivial_copy ~,1
#define __CUDA_HDRFIX__has_trivial_destructor ~,1
#define __CUDA_HDRFIX__has_unique_object_representations ~,1
#define __CUDA_HDRFIX__has_virtual_destructor ~,1
#define __CUDA_HDRFIX__is_abstract ~,1
#define __CUDA_HDRFIX__is_aggregate ~,1
#define __CUDA_HDRFIX__is_array ~,1
#define __CUDA_HDRFIX__is_assignable ~,1
#define __CUDA_HDRFIX__is_base_of ~,1
#define __CUDA_HDRFIX__is_bounded_array ~,1
#define __CUDA_HDRFIX__is_class ~,1
#define __CUDA_HDRFIX__is_constructible ~,1
#define __CUDA_HDRFIX__is_convertible ~,1
#define __CUDA_HDRFIX__is_empty ~,1
#define __CUDA_HDRFIX__is_enum ~,1
#define __CUDA_HDRFIX__is_final ~,1
#define __CUDA_HDRFIX__is_function ~,1
#define __CUDA_HDRFIX__is_layout_compatible ~,1
#define __CUDA_HDRFIX__is_literal_type ~,1
#define __CUDA_HDRFIX__is_member_function_pointer ~,1
#define __CUDA_HDRFIX__is_member_object_pointer ~,1
#define __CUDA_HDRFIX__is_member_pointer ~,1
#define __CUDA_HDRFIX__is_nothrow_assignable ~,1
#define __CUDA_HDRFIX__is_nothrow_constructible ~,1
#define __CUDA_HDRFIX__is_nothrow_convertible ~,1
#define __CUDA_HDRFIX__is_object ~,1
#define __CUDA_HDRFIX__is_pod ~,1
#define __CUDA_HDRFIX__is_pointer_interconvertible_base_of ~,1
#define __CUDA_HDRFIX__is_polymorphic ~,1
#define __CUDA_HDRFIX__is_reference ~,1
#define __CUDA_HDRFIX__is_same ~,1
#define __CUDA_HDRFIX__is_same_as ~,1
#define __CUDA_HDRFIX__is_scoped_enum ~,1
#define __CUDA_HDRFIX__is_standard_layout ~,1
#define __CUDA_HDRFIX__is_trivial ~,1
#define __CUDA_HDRFIX__is_trivially_assignable ~,1
#define __CUDA_HDRFIX__is_trivially_constructible ~,1
#define __CUDA_HDRFIX__is_trivially_copyable ~,1
#define __CUDA_HDRFIX__is_union ~,1
#define __CUDA_HDRFIX__reference_constructs_from_temporary ~,1
#define __CUDA_HDRFIX__reference_converts_from_temporary ~,1
#define __CUDA_HDRFIX__remove_cv ~,1
#define __CUDA_HDRFIX__remove_cvref ~,1
#define __CUDA_HDRFIX__remove_pointer ~,1
#define __CUDA_HDRFIX__sync_add_and_fetch ~,1
#define __CUDA_HDRFIX__sync_and_and_fetch ~,1
#define __CUDA_HDRFIX__sync_bool_compare_and_swap ~,1
#define __CUDA_HDRFIX__sync_fetch_and_add ~,1
#define __CUDA_HDRFIX__sync_fetch_and_and ~,1
#define __CUDA_HDRFIX__sync_fetch_and_nand ~,1
#define __CUDA_HDRFIX__sync_fetch_and_or ~,1
#define __CUDA_HDRFIX__sync_fetch_and_sub ~,1
#define __CUDA_HDRFIX__sync_fetch_and_xor ~,1
#define __CUDA_HDRFIX__sync_lock_release ~,1
#define __CUDA_HDRFIX__sync_lock_test_and_set ~,1
#define __CUDA_HDRFIX__sync_nand_and_fetch ~,1
#define __CUDA_HDRFIX__sync_or_and_fetch ~,1
#define __CUDA_HDRFIX__sync_sub_and_fetch ~,1
#define __CUDA_HDRFIX__sync_synchronize ~,1
#define __CUDA_HDRFIX__sync_val_compare_and_swap ~,1
#define __CUDA_HDRFIX__sync_xor_and_fetch ~,1
#define __CUDA_HDRFIX__type_pack_element ~,1
#define __CUDA_HDRFIX__underlying_type ~,1
#if defined(__clang__)
#define __CUDA_HDRFIX__add_lvalue_reference ~,1
#define __CUDA_HDRFIX__add_pointer ~,1
#define __CUDA_HDRFIX__add_rvalue_reference ~,1
#define __CUDA_HDRFIX__arithmetic_fence ~,1
#define __CUDA_HDRFIX__array_extent ~,1
#define __CUDA_HDRFIX__array_rank ~,1
#define __CUDA_HDRFIX__atomic_fetch_max ~,1
#define __CUDA_HDRFIX__atomic_fetch_min ~,1
#define __CUDA_HDRFIX__atomic_max_fetch ~,1
#define __CUDA_HDRFIX__atomic_min_fetch ~,1
#define __CUDA_HDRFIX__builtin___get_unsafe_stack_bottom ~,1
#define __CUDA_HDRFIX__builtin___get_unsafe_stack_ptr ~,1
#define __CUDA_HDRFIX__builtin___get_unsafe_stack_start ~,1
#define __CUDA_HDRFIX__builtin___get_unsafe_stack_top ~,1
#define __CUDA_HDRFIX__builtin___memccpy_chk ~,1
#define __CUDA_HDRFIX__builtin___strlcat_chk ~,1
#define __CUDA_HDRFIX__builtin___strlcpy_chk ~,1
#define __CUDA_HDRFIX__builtin_addcb ~,1
#define __CUDA_HDRFIX__builtin_addcs ~,1
#define __CUDA_HDRFIX__builtin_align_down ~,1
#define __CUDA_HDRFIX__builtin_align_up ~,1
#define __CUDA_HDRFIX__builtin_alloca_uninitialized ~,1
#define __CUDA_HDRFIX__builtin_alloca_with_align_uninitialized ~,1
#define __CUDA_HDRFIX__builtin_allow_runtime_check ~,1
#define __CUDA_HDRFIX__builtin_annotation ~,1
#define __CUDA_HDRFIX__builtin_assume ~,1
#define __CUDA_HDRFIX__builtin_assume_separate_storage ~,1
#define __CUDA_HDRFIX__builtin_bitreverse16 ~,1
#define __CUDA_HDRFIX__builtin_bitreverse32 ~,1
#define __CUDA_HDRFIX__builtin_bitreverse64 ~,1
#define __CUDA_HDRFIX__builtin_bitreverse8 ~,1
#define __CUDA_HDRFIX__builtin_call_with_static_chain ~,1
#define __CUDA_HDRFIX__builtin_canonicalize ~,1
#define __CUDA_HDRFIX__builtin_canonicalizef ~,1
#define __CUDA_HDRFIX__builtin_canonicalizel ~,1
#define __CUDA_HDRFIX__builtin_char_memchr ~,1
#define __CUDA_HDRFIX__builtin_clzs ~,1
#define __CUDA_HDRFIX__builtin_complex ~,1
#define __CUDA_HDRFIX__builtin_ctzs ~,1
#define __CUDA_HDRFIX__builtin_debugtrap ~,1
#define __CUDA_HDRFIX__builtin_dump_struct ~,1
#define __CUDA_HDRFIX__builtin_elementwise_abs ~,1
#define __CUDA_HDRFIX__builtin_elementwise_acos ~,1
#define __CUDA_HDRFIX__builtin_elementwise_add_sat ~,1
#define __CUDA_HDRFIX__builtin_elementwise_asin ~,1
#define __CUDA_HDRFIX__builtin_elementwise_atan ~,1
#define __CUDA_HDRFIX__builtin_elementwise_bitreverse ~,1
#define __CUDA_HDRFIX__builtin_elementwise_canonicalize ~,1
#define __CUDA_HDRFIX__builtin_elementwise_ceil ~,1
#define __CUDA_HDRFIX__builtin_elementwise_copysign ~,1
#define __CUDA_HDRFIX__builtin_elementwise_cos ~,1
#define __CUDA_HDRFIX__builtin_elementwise_cosh ~,1
#define __CUDA_HDRFIX__builtin_elementwise_exp ~,1
#define __CUDA_HDRFIX__builtin_elementwise_exp2 ~,1
#define __CUDA_HDRFIX__builtin_elementwise_floor ~,1
#define __CUDA_HDRFIX__builtin_elementwise_fma ~,1
#define __CUDA_HDRFIX__builtin_elementwise_log ~,1
#define __CUDA_HDRFIX__builtin_elementwise_log10 ~,1
#define __CUDA_HDRFIX__builtin_elementwise_log2 ~,1
#define __CUDA_HDRFIX__builtin_elementwise_max ~,1
#define __CUDA_HDRFIX__builtin_elementwise_min ~,1
#define __CUDA_HDRFIX__builtin_elementwise_nearbyint ~,1
#define __CUDA_HDRFIX__builtin_elementwise_pow ~,1
#define __CUDA_HDRFIX__builtin_elementwise_rint ~,1
#define __CUDA_HDRFIX__builtin_elementwise_round ~,1
#define __CUDA_HDRFIX__builtin_elementwise_roundeven ~,1
#define __CUDA_HDRFIX__builtin_elementwise_sin ~,1
#define __CUDA_HDRFIX__builtin_elementwise_sinh ~,1
#define __CUDA_HDRFIX__builtin_elementwise_sqrt ~,1
#define __CUDA_HDRFIX__builtin_elementwise_sub_sat ~,1
#define __CUDA_HDRFIX__builtin_elementwise_tan ~,1
#define __CUDA_HDRFIX__builtin_elementwise_tanh ~,1
#define __CUDA_HDRFIX__builtin_elementwise_trunc ~,1
#define __CUDA_HDRFIX__builtin_flt_rounds ~,1
#define __CUDA_HDRFIX__builtin_function_start ~,1
#define __CUDA_HDRFIX__builtin_is_aligned ~,1
#define __CUDA_HDRFIX__builtin_isfpclass ~,1
#define __CUDA_HDRFIX__builtin_issubnormal ~,1
#define __CUDA_HDRFIX__builtin_iszero ~,1
#define __CUDA_HDRFIX__builtin_matrix_column_major_load ~,1
#define __CUDA_HDRFIX__builtin_matrix_column_major_store ~,1
#define __CUDA_HDRFIX__builtin_matrix_transpose ~,1
#define __CUDA_HDRFIX__builtin_memcpy_inline ~,1
#define __CUDA_HDRFIX__builtin_memset_inline ~,1
#define __CUDA_HDRFIX__builtin_nondeterministic_value ~,1
#define __CUDA_HDRFIX__builtin_nontemporal_load ~,1
#define __CUDA_HDRFIX__builtin_nontemporal_store ~,1
#define __CUDA_HDRFIX__builtin_objc_memmove_collectable ~,1
#define __CUDA_HDRFIX__builtin_operator_delete ~,1
#define __CUDA_HDRFIX__builtin_operator_new ~,1
#define __CUDA_HDRFIX__builtin_os_log_format ~,1
#define __CUDA_HDRFIX__builtin_os_log_format_buffer_size ~,1
#define __CUDA_HDRFIX__builtin_preserve_access_index ~,1
#define __CUDA_HDRFIX__builtin_ptrauth_auth ~,1
#define __CUDA_HDRFIX__builtin_ptrauth_auth_and_resign ~,1
#define __CUDA_HDRFIX__builtin_ptrauth_blend_discriminator ~,1
#define __CUDA_HDRFIX__builtin_ptrauth_sign_constant ~,1
#define __CUDA_HDRFIX__builtin_ptrauth_sign_generic_data ~,1
#define __CUDA_HDRFIX__builtin_ptrauth_sign_unauthenticated ~,1
#define __CUDA_HDRFIX__builtin_ptrauth_string_discriminator ~,1
#define __CUDA_HDRFIX__builtin_ptrauth_strip ~,1
#define __CUDA_HDRFIX__builtin_readcyclecounter ~,1
#define __CUDA_HDRFIX__builtin_readsteadycounter ~,1
#define __CUDA_HDRFIX__builtin_reduce_add ~,1
#define __CUDA_HDRFIX__builtin_reduce_and ~,1
#define __CUDA_HDRFIX__builtin_reduce_max ~,1
#define __CUDA_HDRFIX__builtin_reduce_min ~,1
#define __CUDA_HDRFIX__builtin_reduce_mul ~,1
#define __CUDA_HDRFIX__builtin_reduce_or ~,1
#define __CUDA_HDRFIX__builtin_reduce_xor ~,1
#define __CUDA_HDRFIX__builtin_rotateleft16 ~,1
#define __CUDA_HDRFIX__builtin_rotateleft32 ~,1
#define __CUDA_HDRFIX__builtin_rotateleft64 ~,1
#define __CUDA_HDRFIX__builtin_rotateleft8 ~,1
#define __CUDA_HDRFIX__builtin_rotateright16 ~,1
#define __CUDA_HDRFIX__builtin_rotateright32 ~,1
#define __CUDA_HDRFIX__builtin_rotateright64 ~,1
#define __CUDA_HDRFIX__builtin_rotateright8 ~,1
#define __CUDA_HDRFIX__builtin_set_flt_rounds ~,1
#define __CUDA_HDRFIX__builtin_stdarg_start ~,1
#define __CUDA_HDRFIX__builtin_subcb ~,1
#define __CUDA_HDRFIX__builtin_subcs ~,1
#define __CUDA_HDRFIX__builtin_unpredictable ~,1
#define __CUDA_HDRFIX__builtin_va_arg ~,1
#define __CUDA_HDRFIX__builtin_vectorelements ~,1
#define __CUDA_HDRFIX__builtin_verbose_trap ~,1
#define __CUDA_HDRFIX__builtin_wcschr ~,1
#define __CUDA_HDRFIX__builtin_wcscmp ~,1
#define __CUDA_HDRFIX__builtin_wcslen ~,1
#define __CUDA_HDRFIX__builtin_wcsncmp ~,1
#define __CUDA_HDRFIX__builtin_wmemchr ~,1
#define __CUDA_HDRFIX__builtin_wmemcmp ~,1
#define __CUDA_HDRFIX__builtin_wmemcpy ~,1
#define __CUDA_HDRFIX__builtin_wmemmove ~,1
#define __CUDA_HDRFIX__c11_atomic_compare_exchange_strong ~,1
#define __CUDA_HDRFIX__c11_atomic_compare_exchange_weak ~,1
#define __CUDA_HDRFIX__c11_atomic_exchange ~,1
#define __CUDA_HDRFIX__c11_atomic_fetch_add ~,1
#define __CUDA_HDRFIX__c11_atomic_fetch_and ~,1
#define __CUDA_HDRFIX__c11_atomic_fetch_max ~,1
#define __CUDA_HDRFIX__c11_atomic_fetch_min ~,1
#define __CUDA_HDRFIX__c11_atomic_fetch_nand ~,1
#define __CUDA_HDRFIX__c11_atomic_fetch_or ~,1
#define __CUDA_HDRFIX__c11_atomic_fetch_sub ~,1
#define __CUDA_HDRFIX__c11_atomic_fetch_xor ~,1
#define __CUDA_HDRFIX__c11_atomic_init ~,1
#define __CUDA_HDRFIX__c11_atomic_is_lock_free ~,1
#define __CUDA_HDRFIX__c11_atomic_load ~,1
#define __CUDA_HDRFIX__c11_atomic_signal_fence ~,1
#define __CUDA_HDRFIX__c11_atomic_store ~,1
#define __CUDA_HDRFIX__c11_atomic_thread_fence ~,1
#define __CUDA_HDRFIX__cospi ~,1
#define __CUDA_HDRFIX__cospif ~,1
#define __CUDA_HDRFIX__decay ~,1
#define __CUDA_HDRFIX__exp10 ~,1
#define __CUDA_HDRFIX__exp10f ~,1
#define __CUDA_HDRFIX__finite ~,1
#define __CUDA_HDRFIX__finitef ~,1
#define __CUDA_HDRFIX__finitel ~,1
#define __CUDA_HDRFIX__has_nothrow_move_assign ~,1
#define __CUDA_HDRFIX__has_trivial_move_assign ~,1
#define __CUDA_HDRFIX__has_trivial_move_constructor ~,1
#define __CUDA_HDRFIX__hip_atomic_compare_exchange_strong ~,1
#define __CUDA_HDRFIX__hip_atomic_compare_exchange_weak ~,1
#define __CUDA_HDRFIX__hip_atomic_exchange ~,1
#define __CUDA_HDRFIX__hip_atomic_fetch_add ~,1
#define __CUDA_HDRFIX__hip_atomic_fetch_and ~,1
#define __CUDA_HDRFIX__hip_atomic_fetch_max ~,1
#define __CUDA_HDRFIX__hip_atomic_fetch_min ~,1
#define __CUDA_HDRFIX__hip_atomic_fetch_or ~,1
#define __CUDA_HDRFIX__hip_atomic_fetch_sub ~,1
#define __CUDA_HDRFIX__hip_atomic_fetch_xor ~,1
#define __CUDA_HDRFIX__hip_atomic_load ~,1
#define __CUDA_HDRFIX__hip_atomic_store ~,1
#define __CUDA_HDRFIX__is_arithmetic ~,1
#define __CUDA_HDRFIX__is_complete_type ~,1
#define __CUDA_HDRFIX__is_compound ~,1
#define __CUDA_HDRFIX__is_const ~,1
#define __CUDA_HDRFIX__is_convertible_to ~,1
#define __CUDA_HDRFIX__is_destructible ~,1
#define __CUDA_HDRFIX__is_floating_point ~,1
#define __CUDA_HDRFIX__is_fundamental ~,1
#define __CUDA_HDRFIX__is_integral ~,1
#define __CUDA_HDRFIX__is_literal ~,1
#define __CUDA_HDRFIX__is_lvalue_reference ~,1
#define __CUDA_HDRFIX__is_nothrow_destructible ~,1
#define __CUDA_HDRFIX__is_pointer ~,1
#define __CUDA_HDRFIX__is_rvalue_reference ~,1
#define __CUDA_HDRFIX__is_scalar ~,1
#define __CUDA_HDRFIX__is_signed ~,1
#define __CUDA_HDRFIX__is_trivially_destructible ~,1
#define __CUDA_HDRFIX__is_trivially_equality_comparable ~,1
#define __CUDA_HDRFIX__is_trivially_relocatable ~,1
#define __CUDA_HDRFIX__is_unbounded_array ~,1
#define __CUDA_HDRFIX__is_unsigned ~,1
#define __CUDA_HDRFIX__is_void ~,1
#define __CUDA_HDRFIX__is_volatile ~,1
#define __CUDA_HDRFIX__make_integer_seq ~,1
#define __CUDA_HDRFIX__make_signed ~,1
#define __CUDA_HDRFIX__make_unsigned ~,1
#define __CUDA_HDRFIX__opencl_atomic_compare_exchange_strong ~,1
#define __CUDA_HDRFIX__opencl_atomic_compare_exchange_weak ~,1
#define __CUDA_HDRFIX__opencl_atomic_exchange ~,1
#define __CUDA_HDRFIX__opencl_atomic_fetch_add ~,1
#define __CUDA_HDRFIX__opencl_atomic_fetch_and ~,1
#define __CUDA_HDRFIX__opencl_atomic_fetch_max ~,1
#define __CUDA_HDRFIX__opencl_atomic_fetch_min ~,1
#define __CUDA_HDRFIX__opencl_atomic_fetch_or ~,1
#define __CUDA_HDRFIX__opencl_atomic_fetch_sub ~,1
#define __CUDA_HDRFIX__opencl_atomic_fetch_xor ~,1
#define __CUDA_HDRFIX__opencl_atomic_init ~,1
#define __CUDA_HDRFIX__opencl_atomic_load ~,1
#define __CUDA_HDRFIX__opencl_atomic_store ~,1
#define __CUDA_HDRFIX__rdtsc ~,1
#define __CUDA_HDRFIX__reference_binds_to_temporary ~,1
#define __CUDA_HDRFIX__remove_all_extents ~,1
#define __CUDA_HDRFIX__remove_const ~,1
#define __CUDA_HDRFIX__remove_extent ~,1
#define __CUDA_HDRFIX__remove_reference_t ~,1
#define __CUDA_HDRFIX__remove_restrict ~,1
#define __CUDA_HDRFIX__remove_volatile ~,1
#define __CUDA_HDRFIX__scoped_atomic_add_fetch ~,1
#define __CUDA_HDRFIX__scoped_atomic_and_fetch ~,1
#define __CUDA_HDRFIX__scoped_atomic_compare_exchange ~,1
#define __CUDA_HDRFIX__scoped_atomic_compare_exchange_n ~,1
#define __CUDA_HDRFIX__scoped_atomic_exchange ~,1
#define __CUDA_HDRFIX__scoped_atomic_exchange_n ~,1
#define __CUDA_HDRFIX__scoped_atomic_fetch_add ~,1
#define __CUDA_HDRFIX__scoped_atomic_fetch_and ~,1
#define __CUDA_HDRFIX__scoped_atomic_fetch_max ~,1
#define __CUDA_HDRFIX__scoped_atomic_fetch_min ~,1
#define __CUDA_HDRFIX__scoped_atomic_fetch_nand ~,1
#define __CUDA_HDRFIX__scoped_atomic_fetch_or ~,1
#define __CUDA_HDRFIX__scoped_atomic_fetch_sub ~,1
#define __CUDA_HDRFIX__scoped_atomic_fetch_xor ~,1
#define __CUDA_HDRFIX__scoped_atomic_load ~,1
#define __CUDA_HDRFIX__scoped_atomic_load_n ~,1
#define __CUDA_HDRFIX__scoped_atomic_max_fetch ~,1
#define __CUDA_HDRFIX__scoped_atomic_min_fetch ~,1
#define __CUDA_HDRFIX__scoped_atomic_nand_fetch ~,1
#define __CUDA_HDRFIX__scoped_atomic_or_fetch ~,1
#define __CUDA_HDRFIX__scoped_atomic_store ~,1
#define __CUDA_HDRFIX__scoped_atomic_store_n ~,1
#define __CUDA_HDRFIX__scoped_atomic_sub_fetch ~,1
#define __CUDA_HDRFIX__scoped_atomic_xor_fetch ~,1
#define __CUDA_HDRFIX__sinpi ~,1
#define __CUDA_HDRFIX__sinpif ~,1
#define __CUDA_HDRFIX__sync_fetch_and_max ~,1
#define __CUDA_HDRFIX__sync_fetch_and_min ~,1
#define __CUDA_HDRFIX__sync_fetch_and_umax ~,1
#define __CUDA_HDRFIX__sync_fetch_and_umin ~,1
#define __CUDA_HDRFIX__sync_swap ~,1
#define __CUDA_HDRFIX__tanpi ~,1
#define __CUDA_HDRFIX__tanpif ~,1
#define __CUDA_HDRFIX__warn_memset_zero_len ~,1
#define __CUDA_HDRFIX__xray_customevent ~,1
#define __CUDA_HDRFIX__xray_typedevent ~,1
#else
#define __CUDA_HDRFIX__atomic_feraiseexcept ~,1
#define __CUDA_HDRFIX__bases ~,1
#define __CUDA_HDRFIX__builtin___fprintf_chk ~,1
#define __CUDA_HDRFIX__builtin___gcc_nested_func_ptr_created ~,1
#define __CUDA_HDRFIX__builtin___gcc_nested_func_ptr_deleted ~,1
#define __CUDA_HDRFIX__builtin___vfprintf_chk ~,1
#define __CUDA_HDRFIX__builtin__exit ~,1
#define __CUDA_HDRFIX__builtin_acc_on_device ~,1
#define __CUDA_HDRFIX__builtin_add_overflow_p ~,1
#define __CUDA_HDRFIX__builtin_adjust_descriptor ~,1
#define __CUDA_HDRFIX__builtin_adjust_trampoline ~,1
#define __CUDA_HDRFIX__builtin_aggregate_incoming_address ~,1
#define __CUDA_HDRFIX__builtin_aligned_alloc ~,1
#define __CUDA_HDRFIX__builtin_alloca_with_align_and_max ~,1
#define __CUDA_HDRFIX__builtin_apply ~,1
#define __CUDA_HDRFIX__builtin_apply_args ~,1
#define __CUDA_HDRFIX__builtin_bswap128 ~,1
#define __CUDA_HDRFIX__builtin_cexpi ~,1
#define __CUDA_HDRFIX__builtin_cexpif ~,1
#define __CUDA_HDRFIX__builtin_cexpil ~,1
#define __CUDA_HDRFIX__builtin_clear_padding ~,1
#define __CUDA_HDRFIX__builtin_clog10 ~,1
#define __CUDA_HDRFIX__builtin_clog10f ~,1
#define __CUDA_HDRFIX__builtin_clog10l ~,1
#define __CUDA_HDRFIX__builtin_clrsbimax ~,1
#define __CUDA_HDRFIX__builtin_clzimax ~,1
#define __CUDA_HDRFIX__builtin_ctzimax ~,1
#define __CUDA_HDRFIX__builtin_dcgettext ~,1
#define __CUDA_HDRFIX__builtin_dgettext ~,1
#define __CUDA_HDRFIX__builtin_drem ~,1
#define __CUDA_HDRFIX__builtin_dremf ~,1
#define __CUDA_HDRFIX__builtin_dreml ~,1
#define __CUDA_HDRFIX__builtin_eh_copy_values ~,1
#define __CUDA_HDRFIX__builtin_eh_filter ~,1
#define __CUDA_HDRFIX__builtin_eh_pointer ~,1
#define __CUDA_HDRFIX__builtin_execl ~,1
#define __CUDA_HDRFIX__builtin_execle ~,1
#define __CUDA_HDRFIX__builtin_execlp ~,1
#define __CUDA_HDRFIX__builtin_execv ~,1
#define __CUDA_HDRFIX__builtin_execve ~,1
#define __CUDA_HDRFIX__builtin_execvp ~,1
#define __CUDA_HDRFIX__builtin_exit ~,1
#define __CUDA_HDRFIX__builtin_feclearexcept ~,1
#define __CUDA_HDRFIX__builtin_fegetenv ~,1
#define __CUDA_HDRFIX__builtin_fegetexceptflag ~,1
#define __CUDA_HDRFIX__builtin_fegetround ~,1
#define __CUDA_HDRFIX__builtin_feholdexcept ~,1
#define __CUDA_HDRFIX__builtin_feraiseexcept ~,1
#define __CUDA_HDRFIX__builtin_fesetenv ~,1
#define __CUDA_HDRFIX__builtin_fesetexceptflag ~,1
#define __CUDA_HDRFIX__builtin_fesetround ~,1
#define __CUDA_HDRFIX__builtin_fetestexcept ~,1
#define __CUDA_HDRFIX__builtin_feupdateenv ~,1
#define __CUDA_HDRFIX__builtin_ffsimax ~,1
#define __CUDA_HDRFIX__builtin_finite ~,1
#define __CUDA_HDRFIX__builtin_finitef ~,1
#define __CUDA_HDRFIX__builtin_finitel ~,1
#define __CUDA_HDRFIX__builtin_fork ~,1
#define __CUDA_HDRFIX__builtin_fprintf ~,1
#define __CUDA_HDRFIX__builtin_fprintf_unlocked ~,1
#define __CUDA_HDRFIX__builtin_fputc ~,1
#define __CUDA_HDRFIX__builtin_fputc_unlocked ~,1
#define __CUDA_HDRFIX__builtin_fputs ~,1
#define __CUDA_HDRFIX__builtin_fputs_unlocked ~,1
#define __CUDA_HDRFIX__builtin_fscanf ~,1
#define __CUDA_HDRFIX__builtin_fwrite ~,1
#define __CUDA_HDRFIX__builtin_fwrite_unlocked ~,1
#define __CUDA_HDRFIX__builtin_gamma ~,1
#define __CUDA_HDRFIX__builtin_gamma_r ~,1
#define __CUDA_HDRFIX__builtin_gammaf ~,1
#define __CUDA_HDRFIX__builtin_gammaf_r ~,1
#define __CUDA_HDRFIX__builtin_gammal ~,1
#define __CUDA_HDRFIX__builtin_gammal_r ~,1
#define __CUDA_HDRFIX__builtin_gettext ~,1
#define __CUDA_HDRFIX__builtin_has_attribute ~,1
#define __CUDA_HDRFIX__builtin_iceil ~,1
#define __CUDA_HDRFIX__builtin_iceilf ~,1
#define __CUDA_HDRFIX__builtin_iceill ~,1
#define __CUDA_HDRFIX__builtin_ifloor ~,1
#define __CUDA_HDRFIX__builtin_ifloorf ~,1
#define __CUDA_HDRFIX__builtin_ifloorl ~,1
#define __CUDA_HDRFIX__builtin_imaxabs ~,1
#define __CUDA_HDRFIX__builtin_init_descriptor ~,1
#define __CUDA_HDRFIX__builtin_init_heap_trampoline ~,1
#define __CUDA_HDRFIX__builtin_init_trampoline ~,1
#define __CUDA_HDRFIX__builtin_irint ~,1
#define __CUDA_HDRFIX__builtin_irintf ~,1
#define __CUDA_HDRFIX__builtin_irintl ~,1
#define __CUDA_HDRFIX__builtin_iround ~,1
#define __CUDA_HDRFIX__builtin_iroundf ~,1
#define __CUDA_HDRFIX__builtin_iroundl ~,1
#define __CUDA_HDRFIX__builtin_is_corresponding_member ~,1
#define __CUDA_HDRFIX__builtin_is_pointer_interconvertible_with_class ~,1
#define __CUDA_HDRFIX__builtin_isalnum ~,1
#define __CUDA_HDRFIX__builtin_isalpha ~,1
#define __CUDA_HDRFIX__builtin_isascii ~,1
#define __CUDA_HDRFIX__builtin_isblank ~,1
#define __CUDA_HDRFIX__builtin_iscntrl ~,1
#define __CUDA_HDRFIX__builtin_isdigit ~,1
#define __CUDA_HDRFIX__builtin_iseqsig ~,1
#define __CUDA_HDRFIX__builtin_isgraph ~,1
#define __CUDA_HDRFIX__builtin_isinff ~,1
#define __CUDA_HDRFIX__builtin_isinfl ~,1
#define __CUDA_HDRFIX__builtin_islower ~,1
#define __CUDA_HDRFIX__builtin_isnanf ~,1
#define __CUDA_HDRFIX__builtin_isnanl ~,1
#define __CUDA_HDRFIX__builtin_isprint ~,1
#define __CUDA_HDRFIX__builtin_ispunct ~,1
#define __CUDA_HDRFIX__builtin_isspace ~,1
#define __CUDA_HDRFIX__builtin_isupper ~,1
#define __CUDA_HDRFIX__builtin_iswalnum ~,1
#define __CUDA_HDRFIX__builtin_iswalpha ~,1
#define __CUDA_HDRFIX__builtin_iswblank ~,1
#define __CUDA_HDRFIX__builtin_iswcntrl ~,1
#define __CUDA_HDRFIX__builtin_iswdigit ~,1
#define __CUDA_HDRFIX__builtin_iswgraph ~,1
#define __CUDA_HDRFIX__builtin_iswlower ~,1
#define __CUDA_HDRFIX__builtin_iswprint ~,1
#define __CUDA_HDRFIX__builtin_iswpunct ~,1
#define __CUDA_HDRFIX__builtin_iswspace ~,1
#define __CUDA_HDRFIX__builtin_iswupper ~,1
#define __CUDA_HDRFIX__builtin_iswxdigit ~,1
#define __CUDA_HDRFIX__builtin_isxdigit ~,1
#define __CUDA_HDRFIX__builtin_j0 ~,1
#define __CUDA_HDRFIX__builtin_j0f ~,1
#define __CUDA_HDRFIX__builtin_j0l ~,1
#define __CUDA_HDRFIX__builtin_j1 ~,1
#define __CUDA_HDRFIX__builtin_j1f ~,1
#define __CUDA_HDRFIX__builtin_j1l ~,1
#define __CUDA_HDRFIX__builtin_jn ~,1
#define __CUDA_HDRFIX__builtin_jnf ~,1
#define __CUDA_HDRFIX__builtin_jnl ~,1
#define __CUDA_HDRFIX__builtin_lceil ~,1
#define __CUDA_HDRFIX__builtin_lceilf ~,1
#define __CUDA_HDRFIX__builtin_lceill ~,1
#define __CUDA_HDRFIX__builtin_lfloor ~,1
#define __CUDA_HDRFIX__builtin_lfloorf ~,1
#define __CUDA_HDRFIX__builtin_lfloorl ~,1
#define __CUDA_HDRFIX__builtin_lgamma_r ~,1
#define __CUDA_HDRFIX__builtin_lgammaf_r ~,1
#define __CUDA_HDRFIX__builtin_lgammal_r ~,1
#define __CUDA_HDRFIX__builtin_llceil ~,1
#define __CUDA_HDRFIX__builtin_llceilf ~,1
#define __CUDA_HDRFIX__builtin_llceill ~,1
#define __CUDA_HDRFIX__builtin_llfloor ~,1
#define __CUDA_HDRFIX__builtin_llfloorf ~,1
#define __CUDA_HDRFIX__builtin_llfloorl ~,1
#define __CUDA_HDRFIX__builtin_memcmp_eq ~,1
#define __CUDA_HDRFIX__builtin_mul_overflow_p ~,1
#define __CUDA_HDRFIX__builtin_nansf16b ~,1
#define __CUDA_HDRFIX__builtin_next_arg ~,1
#define __CUDA_HDRFIX__builtin_nextafterf16b ~,1
#define __CUDA_HDRFIX__builtin_nonlocal_goto ~,1
#define __CUDA_HDRFIX__builtin_parityimax ~,1
#define __CUDA_HDRFIX__builtin_popcountimax ~,1
#define __CUDA_HDRFIX__builtin_posix_memalign ~,1
#define __CUDA_HDRFIX__builtin_pow10 ~,1
#define __CUDA_HDRFIX__builtin_pow10f ~,1
#define __CUDA_HDRFIX__builtin_pow10l ~,1
#define __CUDA_HDRFIX__builtin_printf_unlocked ~,1
#define __CUDA_HDRFIX__builtin_putc ~,1
#define __CUDA_HDRFIX__builtin_putc_unlocked ~,1
#define __CUDA_HDRFIX__builtin_putchar ~,1
#define __CUDA_HDRFIX__builtin_putchar_unlocked ~,1
#define __CUDA_HDRFIX__builtin_puts ~,1
#define __CUDA_HDRFIX__builtin_puts_unlocked ~,1
#define __CUDA_HDRFIX__builtin_return ~,1
#define __CUDA_HDRFIX__builtin_saveregs ~,1
#define __CUDA_HDRFIX__builtin_scalb ~,1
#define __CUDA_HDRFIX__builtin_scalbf ~,1
#define __CUDA_HDRFIX__builtin_scalbl ~,1
#define __CUDA_HDRFIX__builtin_set_thread_pointer ~,1
#define __CUDA_HDRFIX__builtin_setjmp_receiver ~,1
#define __CUDA_HDRFIX__builtin_setjmp_setup ~,1
#define __CUDA_HDRFIX__builtin_shuffle ~,1
#define __CUDA_HDRFIX__builtin_significand ~,1
#define __CUDA_HDRFIX__builtin_significandf ~,1
#define __CUDA_HDRFIX__builtin_significandl ~,1
#define __CUDA_HDRFIX__builtin_sincos ~,1
#define __CUDA_HDRFIX__builtin_sincosf ~,1
#define __CUDA_HDRFIX__builtin_sincosl ~,1
#define __CUDA_HDRFIX__builtin_speculation_safe_value ~,1
#define __CUDA_HDRFIX__builtin_speculation_safe_value_ptr ~,1
#define __CUDA_HDRFIX__builtin_stack_address ~,1
#define __CUDA_HDRFIX__builtin_stack_restore ~,1
#define __CUDA_HDRFIX__builtin_stack_save ~,1
#define __CUDA_HDRFIX__builtin_strcmp_eq ~,1
#define __CUDA_HDRFIX__builtin_strfmon ~,1
#define __CUDA_HDRFIX__builtin_strftime ~,1
#define __CUDA_HDRFIX__builtin_strncmp_eq ~,1
#define __CUDA_HDRFIX__builtin_strnlen ~,1
#define __CUDA_HDRFIX__builtin_sub_overflow_p ~,1
#define __CUDA_HDRFIX__builtin_sysv_va_copy ~,1
#define __CUDA_HDRFIX__builtin_sysv_va_end ~,1
#define __CUDA_HDRFIX__builtin_sysv_va_start ~,1
#define __CUDA_HDRFIX__builtin_toascii ~,1
#define __CUDA_HDRFIX__builtin_tolower ~,1
#define __CUDA_HDRFIX__builtin_toupper ~,1
#define __CUDA_HDRFIX__builtin_towlower ~,1
#define __CUDA_HDRFIX__builtin_towupper ~,1
#define __CUDA_HDRFIX__builtin_unwind_resume ~,1
#define __CUDA_HDRFIX__builtin_update_setjmp_buf ~,1
#define __CUDA_HDRFIX__builtin_va_arg_pack ~,1
#define __CUDA_HDRFIX__builtin_va_arg_pack_len ~,1
#define __CUDA_HDRFIX__builtin_vfprintf ~,1
#define __CUDA_HDRFIX__builtin_vfscanf ~,1
#define __CUDA_HDRFIX__builtin_y0 ~,1
#define __CUDA_HDRFIX__builtin_y0f ~,1
#define __CUDA_HDRFIX__builtin_y0l ~,1
#define __CUDA_HDRFIX__builtin_y1 ~,1
#define __CUDA_HDRFIX__builtin_y1f ~,1
#define __CUDA_HDRFIX__builtin_y1l ~,1
#define __CUDA_HDRFIX__builtin_yn ~,1
#define __CUDA_HDRFIX__builtin_ynf ~,1
#define __CUDA_HDRFIX__builtin_ynl ~,1
#define __CUDA_HDRFIX__cxa_call_terminate ~,1
#define __CUDA_HDRFIX__cxa_call_unexpected ~,1
#define __CUDA_HDRFIX__cyg_profile_func_enter ~,1
#define __CUDA_HDRFIX__cyg_profile_func_exit ~,1
#define __CUDA_HDRFIX__direct_bases ~,1
#define __CUDA_HDRFIX__divdc3 ~,1
#define __CUDA_HDRFIX__divhc3 ~,1
#define __CUDA_HDRFIX__divsc3 ~,1
#define __CUDA_HDRFIX__divtc3 ~,1
#define __CUDA_HDRFIX__divxc3 ~,1
#define __CUDA_HDRFIX__integer_pack ~,1
#define __CUDA_HDRFIX__muldc3 ~,1
#define __CUDA_HDRFIX__mulhc3 ~,1
#define __CUDA_HDRFIX__mulsc3 ~,1
#define __CUDA_HDRFIX__multc3 ~,1
#define __CUDA_HDRFIX__mulxc3 ~,1
#define __CUDA_HDRFIX__remove_reference ~,1
#endif
#undef __NV_NO_HOST_COMPILER_CHECK
#define __NV_NO_HOST_COMPILER_CHECK 1
#undef __has_builtin
#define __CUDA_HDRFIX_SECOND(first, second, ...) second
#define __CUDA_HDRFIX_ANSWER(...) __CUDA_HDRFIX_SECOND(__VA_ARGS__)
#define __CUDA_HDRFIX_LOOK_UP(name) __CUDA_HDRFIX_ANSWER(__CUDA_HDRFIX##name, 0, ~)
#define __has_builtin(name) __CUDA_HDRFIX_LOOK_UP(name)
#if defined(__clang__)
#define _GLIBCXX_DO_NOT_USE_BUILTIN_TRAITS 1
#endif
#if defined(__clang__) && defined(_FORTIFY_SOURCE) && !defined(_SYS_CDEFS_H) && __has_include(<gnu/libc-version.h>)
#define _SYS_CDEFS_H 1
#include <features.h>
#undef _SYS_CDEFS_H
#pragma push_macro("__clang_major__")
#pragma push_macro("__glibc_clang_prereq")
#undef __clang_major__
#undef __glibc_clang_prereq
#define __glibc_clang_prereq(major, minor) 1
#include <sys/cdefs.h>
#pragma pop_macro("__glibc_clang_prereq")
#pragma pop_macro("__clang_major__")
#endif
#if __CUDA_HDRFIX_NVCC < 1200
#define __builtin_dynamic_object_size(...) __builtin_object_size(__VA_ARGS__)
#endif
#if !defined(__STDCPP_BFLOAT16_T__)
#undef __BFLT16_DIG__
#endif
#if __CUDA_HDRFIX_NVCC < 1204 && __GNUC__ >= 13
#define __builtin_ia32_prefetch(address, is_write, locality, is_code) __builtin_prefetch(address, is_write, locality)
#endif
#if __CUDA_HDRFIX_NVCC < 1200
#define __extension__
#endif
#if __has_include(<bits/c++config.h>)
#include <bits/c++config.h>
#undef _GLIBCXX_EXPLICIT_THIS_PARAMETER
#endif
#if __CUDA_HDRFIX_NVCC < 1200
#undef _GLIBCXX_HAVE_FLOAT128_MATH
#endif
#if __cplusplus == 201103L && _GLIBCXX_RELEASE >= 14
struct __cuda_hdrfix_read_as_cxx14;
#endif
#if __CUDA_HDRFIX_NVCC < 1204
namespace std { namespace __detail {
template <class> struct __to_chars_unsigned_type;
#define __CUDA_HDRFIX_WIDEN(from, to) __extension__ template <> struct __to_chars_unsigned_type<from> { typedef unsigned to type; };
#define __CUDA_HDRFIX_WIDEN_BOTH(from, to) __CUDA_HDRFIX_WIDEN(signed from, to) __CUDA_HDRFIX_WIDEN(unsigned from, to)
__CUDA_HDRFIX_WIDEN(char, int) __CUDA_HDRFIX_WIDEN_BOTH(char, int) __CUDA_HDRFIX_WIDEN_BOTH(short, int)
__CUDA_HDRFIX_WIDEN_BOTH(int, int) __CUDA_HDRFIX_WIDEN_BOTH(long, long) __CUDA_HDRFIX_WIDEN_BOTH(long long, long)
__CUDA_HDRFIX_WIDEN_BOTH(__int128, __int128)
#undef __CUDA_HDRFIX_WIDEN
#undef __CUDA_HDRFIX_WIDEN_BOTH
} }
#endif
#if __CUDA_HDRFIX_NVCC < 1204
#define _GLIBCXX_FORMAT 1
#define _GLIBCXX_CHRONO_IO_H 1
#endif
#if __CUDA_HDRFIX_NVCC < 1204 && _GLIBCXX_RELEASE >= 14 && __cplusplus >= 202002L
namespace std { namespace ranges { inline namespace __detail {} } }
#endif
#if _GLIBCXX_RELEASE >= 16 && __CUDA_HDRFIX_NVCC < 1302 && __cplusplus >= 201103L
template <class _Bits> __attribute__((host, device)) constexpr int __cuda_hdrfix_ones(_Bits __x)
{ return __x ? int(__x & 1) + __cuda_hdrfix_ones<_Bits>(__x >> 1) : 0; }
template <class _Bits> __attribute__((host, device)) constexpr int __cuda_hdrfix_zeros(_Bits __x, int __none = 8 * sizeof(_Bits))
{ return __x ? __cuda_hdrfix_zeros<_Bits>(__x >> 1) - 1 : __none; }
#define __builtin_popcountg(...) __cuda_hdrfix_ones(__VA_ARGS__)
#define __builtin_clzg(...) __cuda_hdrfix_zeros(__VA_ARGS__)
#endif
#if _GLIBCXX_RELEASE >= 16 && __CUDA_HDRFIX_NVCC > 1200 && __CUDA_HDRFIX_NVCC < 1206
namespace __gnu_cxx { typedef __PTRDIFF_TYPE__ __T0; }
#endif
#if _GLIBCXX_RELEASE >= 16 && __CUDA_HDRFIX_NVCC < 1302 && __cplusplus >= 202002L
#include <compare>
#include <new>
#include <bits/iterator_concepts.h>
#include <bits/move.h>
#include <bits/ptr_traits.h>
#include <bits/stl_construct.h>
#pragma push_macro("__cpp_lib_three_way_comparison")
#undef __cpp_lib_three_way_comparison
#include <bits/stl_iterator.h>
#pragma pop_macro("__cpp_lib_three_way_comparison")
namespace __gnu_cxx {
template <class _Left, class _Right, class _Row> constexpr std::compare_three_way_result_t<_Left, _Right>
operator<=>(const __normal_iterator<_Left, _Row> &__x, const __normal_iterator<_Right, _Row> &__y) noexcept(noexcept(__x.base() <=> __y.base()))
{ return __x.base() <=> __y.base(); }
}
#endif
#if defined(__clang__) && defined(__GLIBCXX__) && __CUDA_HDRFIX_NVCC < 1209 && __cplusplus >= 201103L && __cplusplus < 202002L
#include <utility>
#define __no_unique_address__ __cuda_hdrfix_no_such_attribute__
#include <tuple>
#undef __no_unique_address__
#endif
#if _GLIBCXX_RELEASE >= 14 && __cplusplus >= 202002L && (__CUDA_HDRFIX_NVCC < 1204 || defined(__clang__) && __CUDA_HDRFIX_NVCC < 1206)
#include <bits/ranges_util.h>
#include <utility>
#pragma push_macro("__cpp_consteval")
#undef __cpp_consteval
#include <tuple>
#pragma pop_macro("__cpp_consteval")
#endif
#if defined(__clang__)
#define _Nullable
#define _Nonnull
#define _Null_unspecified
#endif
#if defined(__clang__)
struct __cuda_hdrfix_hide_intrinsics;
#endif
#endif
#undef __CUDA_HDRFIX_NVCC
#endif
#endif
/* end of cuda-hdrfix stamp, whose sha256 is ed7fc46c95a51abb59a34b11fb2422eb31a1f16d78153c9fda7de9bb2f7f2427 */
/* A miniature of the header that limits the host compiler. */
#if __GNUC__ > 14
#error -- unsupported GNU version!
#endif
#if (__clang_major__ >= 20) || (__clang_major__ < 4)
#error -- unsupported clang version!
#endif
