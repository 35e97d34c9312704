/* The terms read from a b-file have consecutive indices, and values in their one spelling. */
#include "fuzz.h"

#include "cli/output/bfile.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static Bfile bfile;
    char *text = fuzz_text(bytes, size);
    bfile = (Bfile){.file = {.stream = fmemopen(text, size, "rb"), .path = "b.txt"}};
    assert(bfile.file.stream);
    Error error;
    for (int64_t previous = 0; fuzz_accepted(bfile_next(&bfile, &error), &error) && !bfile.ended;
         previous = bfile.index) {
        const char *digits = bfile.value + (*bfile.value == '-');
        assert(*digits && !digits[strspn(digits, "0123456789")]);
        assert(*digits != '0' || !strcmp(bfile.value, "0"));
        assert(bfile.count == 1 || bfile.index == previous + 1);
    }
    fclose(bfile.file.stream);
    free(text);
    return 0;
}
