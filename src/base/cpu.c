#include "base/cpu.h"

#ifdef __x86_64__
#define SUPPORTS(feature) __builtin_cpu_supports(feature)
#else
#define SUPPORTS(feature) false
#endif

/* The features are those that cmake/Compiler.cmake turns on. */

bool cpu_has_avx2(void)
{
    return SUPPORTS("avx2") && SUPPORTS("bmi") && SUPPORTS("bmi2") && SUPPORTS("popcnt");
}

bool cpu_has_avx512(void)
{
    return cpu_has_avx2() && SUPPORTS("avx512f") && SUPPORTS("avx512bw") && SUPPORTS("avx512dq") &&
           SUPPORTS("avx512vl") && SUPPORTS("avx512vbmi") && SUPPORTS("avx512vbmi2") &&
           SUPPORTS("avx512vpopcntdq");
}
