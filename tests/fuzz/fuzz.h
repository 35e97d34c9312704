/* What every libFuzzer harness includes. scripts/fuzz builds and runs them. */
#ifndef GAMECENSUS_TESTS_FUZZ_H
#define GAMECENSUS_TESTS_FUZZ_H

#undef NDEBUG
#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/error.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* The input as a string, to be freed. */
static inline char *fuzz_text(const uint8_t *bytes, size_t size)
{
    return memcpy(alloc_zeroed(size + 1, 1), bytes, size);
}

/* Passes on a parser's answer, having checked that a refusal is a usage error with a message. */
static inline bool fuzz_accepted(bool accepted, const Error *error)
{
    assert(accepted || (error->status == STATUS_USAGE && *error->message));
    return accepted;
}

#endif
