// The system's own gcc is another release, whose standard library and layouts may differ. Only a link
// by this compiler defines the symbol, so a build that goes round it stops instead of mixing the two.
#pragma GCC system_header
extern "C" __attribute__((visibility("hidden"))) char cuda_hdrfix_exec_must_compile_and_link_the_whole_program;
static char *volatile __cuda_hdrfix_link_guard = &cuda_hdrfix_exec_must_compile_and_link_the_whole_program;
__attribute__((constructor)) static void __cuda_hdrfix_keep_link_guard() { __asm__("" : : "m"(__cuda_hdrfix_link_guard)); }
