/* Flipped bits, zeroed blocks and truncation: each ends in an error or in the right values. */
#include "base/random.h"
#include "store_sample.h"

enum { UNITS = 12, CASES = 500 /* for a result, and as many for a part */ };

/* HDF5 1.10 leaks what it had read of an object header whose checksum then fails. */
const char *__lsan_default_suppressions(void); /* NOLINT(bugprone-reserved-identifier) */
const char *__lsan_default_suppressions(void)
{
    return "leak:libhdf5";
}

typedef struct {
    unsigned char *bytes;
    size_t size;
} Image;

static Image image_read(const char *path)
{
    struct stat info;
    assert_false(stat(path, &info));
    Image image = {alloc_zeroed((size_t)info.st_size, 1), (size_t)info.st_size};
    FILE *file = fopen(path, "rb");
    assert_int_equal(fread(image.bytes, 1, image.size, file), image.size);
    fclose(file);
    return image;
}

static void image_write_damaged(const Image *image, const char *path, Random *random)
{
    unsigned char *bytes = memcpy(alloc_zeroed(image->size, 1), image->bytes, image->size);
    size_t size = image->size, at = random_below(random, size), sort = random_below(random, 10);
    if (sort == 0)
        size = at;
    else if (sort == 1)
        memset(bytes + at, 0, size - at < 512 ? size - at : 512);
    else
        bytes[at] ^= 1 << random_below(random, 8);
    unlink(path);
    FILE *file = fopen(path, "wb");
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    fclose(file);
    free(bytes);
}

/* Whether the result reads without an error, as a command that prints it would read it. */
static bool reads_right(const char *path)
{
    StoredJob *stored = stored_open(path, READ_FILE, NULL, &error);
    bool readable = stored;
    for (size_t table = 0; readable && table < LENGTH_OF(sample_tables); table++) {
        Cursor *cursor = cursor_open(stored, table, &error);
        readable = cursor;
        cursor_close(cursor);
    }
    if (readable) {
        assert_sample(stored);
        assert_string_equal(header_attribute(&stored->header, "size")->text, "-7");
    } else {
        assert_non_null(strstr(error.message, path));
        assert_int_equal(error.status, stored_is_hdf5(path) ? STATUS_FAILED : STATUS_USAGE);
    }
    stored_close(stored);
    return readable;
}

static void a_damaged_result_is_refused_or_still_right(void **state)
{
    (void)state;
    /* With many keys, HDF5 stores them in another way. */
    Attribute keys[20] = {sample_keys[0]};
    char names[LENGTH_OF(keys)][2] = {""};
    for (size_t i = 1; i < LENGTH_OF(keys); i++) {
        names[i][0] = (char)('a' + i);
        keys[i] = (Attribute){.name = names[i], .text = "value"};
    }
    Header header = sample_header(UNITS, 100);
    header.attributes = keys;
    header.attribute_count = LENGTH_OF(keys);
    sample_run("a.h5", &header);
    Image image = image_read("a.h5");
    Random random = {2};
    long cases = CASES * testing_effort(), refused = 0;
    for (long i = 0; i < cases; i++) {
        image_write_damaged(&image, "b.h5", &random);
        refused += !reads_right("b.h5");
    }
    assert_true(refused > cases / 2); /* the rest hit bytes that nothing uses */
    free(image.bytes);
    plan_free(&header.plan);
}

/* Leaves a.h5 with one part, which holds every unit, and returns the part's path. */
static const char *make_one_part(const Header *header, Arena *paths)
{
    ResultWriter *writer = sample_open("a.h5", header);
    assert_done(disk_list("a.h5.parts", "", ".h5", paths, &error));
    sample_compute(writer, 0, UNITS);
    assert_done(writer_checkpoint(writer, &error));
    writer_close(writer);
    assert_false(unlink(paths->blocks[0]));
    assert_done(disk_list("a.h5.parts", "", ".h5", paths, &error));
    assert_int_equal(paths->count, 2);
    return paths->blocks[1];
}

static void a_damaged_part_is_dropped_whole_or_still_right(void **state)
{
    (void)state;
    Header header = sample_header(UNITS, 100);
    Arena paths = {0};
    const char *part = make_one_part(&header, &paths);
    Image image = image_read(part);
    Random random = {3};
    long cases = CASES * testing_effort();
    for (long i = 0; i < cases; i++) {
        image_write_damaged(&image, part, &random);
        size_t notices_before = notice_count;
        ResultWriter *writer = writer_open("a.h5", &header, NULL, count_notice, &error);
        assert_done(writer);
        const StoredJob *stored = writer_stored(writer);
        assert_int_equal(stored->done_count, notice_count > notices_before ? 0 : UNITS);
        assert_counters(stored);
        for (size_t unit = 0; unit < stored->done_count; unit++)
            assert_steps(cursor_open_unit(stored, STEPS, unit), stored, unit, unit + 1);
        writer_close(writer);
    }
    assert_true((long)notice_count > cases / 2);

    image_write_damaged(&image, part, &random);
    assert_false(truncate(part, 100));
    assert_refused(stored_open("a.h5", READ_VERIFY, NULL, &error), STATUS_FAILED, part);
    sample_run("a.h5", &header);
    assert_sample_file("a.h5");
    assert_int_equal(count_files(".", "a", ""), 1);
    free(image.bytes);
    arena_free(&paths);
    plan_free(&header.plan);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_damaged_result_is_refused_or_still_right),
        scratch_test(a_damaged_part_is_dropped_whole_or_still_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
