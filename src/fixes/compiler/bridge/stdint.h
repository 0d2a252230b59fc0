// Much code counts on <string> or <memory> to bring <cstdint> along, as they did in a supported gcc.
// These are its names on 64-bit Linux. nvcc's front end expands the macros.
typedef signed char int8_t, int_least8_t, int_fast8_t;
typedef unsigned char uint8_t, uint_least8_t, uint_fast8_t;
typedef signed short int16_t, int_least16_t;
typedef unsigned short uint16_t, uint_least16_t;
typedef signed int int32_t, int_least32_t;
typedef unsigned int uint32_t, uint_least32_t;
typedef signed long int64_t, int_least64_t, int_fast64_t, int_fast16_t, int_fast32_t, intptr_t, intmax_t;
typedef unsigned long uint64_t, uint_least64_t, uint_fast64_t, uint_fast16_t, uint_fast32_t, uintptr_t, uintmax_t;
namespace std {
using ::int8_t; using ::uint8_t; using ::int_least8_t; using ::uint_least8_t; using ::int_fast8_t; using ::uint_fast8_t;
using ::int16_t; using ::uint16_t; using ::int_least16_t; using ::uint_least16_t; using ::int_fast16_t; using ::uint_fast16_t;
using ::int32_t; using ::uint32_t; using ::int_least32_t; using ::uint_least32_t; using ::int_fast32_t; using ::uint_fast32_t;
using ::int64_t; using ::uint64_t; using ::int_least64_t; using ::uint_least64_t; using ::int_fast64_t; using ::uint_fast64_t;
using ::intptr_t; using ::uintptr_t; using ::intmax_t; using ::uintmax_t;
}
#define INT8_MAX 127
#define INT8_MIN (-INT8_MAX - 1)
#define UINT8_MAX 255
#define INT8_C(value) value
#define UINT8_C(value) value
#define INT16_MAX 32767
#define INT16_MIN (-INT16_MAX - 1)
#define UINT16_MAX 65535
#define INT16_C(value) value
#define UINT16_C(value) value
#define INT32_MAX 2147483647
#define INT32_MIN (-INT32_MAX - 1)
#define UINT32_MAX 4294967295U
#define INT32_C(value) value
#define UINT32_C(value) value ## U
#define INT64_MAX 9223372036854775807L
#define INT64_MIN (-INT64_MAX - 1)
#define UINT64_MAX 18446744073709551615UL
#define INT64_C(value) value ## L
#define UINT64_C(value) value ## UL
#define INTPTR_MAX INT64_MAX
#define INTPTR_MIN INT64_MIN
#define INTMAX_MAX INT64_MAX
#define INTMAX_MIN INT64_MIN
#define PTRDIFF_MAX INT64_MAX
#define PTRDIFF_MIN INT64_MIN
#define UINTPTR_MAX UINT64_MAX
#define UINTMAX_MAX UINT64_MAX
#define SIZE_MAX UINT64_MAX
