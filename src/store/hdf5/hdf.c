#include "store/hdf5/hdf.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_TEXT_SIZE = 1 << 24 };

/* Our files never change in place, so they need none of HDF5's locks, which many cluster file
 * systems lack. The variable is the one switch that every version has, and setting it is safe only
 * before there are threads. */
__attribute__((constructor)) static void disable_file_locking(void)
{
    setenv("HDF5_USE_FILE_LOCKING", "FALSE", 1);
}

/* Without deflate, HDF5 would write files that are not compressed, and find fault with all others.
 */
static void start_library(Hdf *hdf)
{
    H5dont_atexit(); /* its clean-up crashes on a file that could not be closed */
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    if (H5Zfilter_avail(H5Z_FILTER_DEFLATE) > 0)
        return;
    hdf->system_error = ENOPKG;
    hdf_fail(hdf, "this HDF5 library lacks the deflate filter; use one that was built with zlib");
}

const char *hdf_problem(const Hdf *hdf)
{
    return hdf->system_error && hdf->system_error != ENOPKG ? strerror(hdf->system_error)
                                                            : hdf->problem;
}

void hdf_fail(Hdf *hdf, const char *format, ...)
{
    if (hdf->failed)
        return;
    hdf->failed = true;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(hdf->problem, sizeof hdf->problem, format, arguments);
    va_end(arguments);
}

/* HDF5 hands on a system error only within the text of its error stack. */
static herr_t find_errno(unsigned depth, const H5E_error2_t *entry, void *found)
{
    (void)depth;
    static const char label[] = "errno = ";
    const char *at = entry->desc ? strstr(entry->desc, label) : NULL;
    if (at)
        *(int *)found = (int)strtol(at + strlen(label), NULL, 10);
    return 0;
}

/* Passes on the result of an HDF5 call about `name`, and notes a failure. */
static hid_t checked(Hdf *hdf, hid_t result, const char *name)
{
    if (result < 0 && !hdf->failed) {
        H5Ewalk2(H5E_DEFAULT, H5E_WALK_DOWNWARD, find_errno, &hdf->system_error);
        hdf_fail(hdf, "HDF5 cannot %s %s", hdf->writing ? "write" : "read", name);
    }
    return result;
}

#define TRY(hdf, call, name) ((hdf)->failed ? H5I_INVALID_HID : checked(hdf, call, name))

void hdf_release(Hdf *hdf, hid_t object)
{
    if (object >= 0)
        checked(hdf, H5Idec_ref(object), "the file");
}

static hid_t access_properties(void)
{
    hid_t properties = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_libver_bounds(properties, H5F_LIBVER_V110, H5F_LIBVER_V110);
    H5Pset_cache(properties, 0, 0, 0, 0); /* we move whole chunks */
    return properties;
}

static hid_t ordered_properties(hid_t class)
{
    hid_t properties = H5Pcreate(class);
    H5Pset_link_creation_order(properties, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED);
    H5Pset_attr_creation_order(properties, H5P_CRT_ORDER_TRACKED);
    H5Pset_obj_track_times(properties, false);
    return properties;
}

bool hdf_has_signature(const char *path)
{
    static const char signature[] = "\211HDF\r\n\032\n";
    char start[sizeof signature] = "";
    struct stat info;
    errno = 0;
    /* Reading from a pipe would use up what it holds. */
    int file = !stat(path, &info) && S_ISREG(info.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return false;
    int problem = read(file, start, sizeof signature - 1) < 0 ? errno : 0;
    close(file);
    errno = problem;
    return !strcmp(start, signature);
}

Hdf hdf_create(const char *path, int level)
{
    Hdf hdf = {.writing = true, .level = level};
    start_library(&hdf);
    hid_t creation = ordered_properties(H5P_FILE_CREATE), access = access_properties();
    hdf.root = TRY(&hdf, H5Fcreate(path, H5F_ACC_EXCL, creation, access), "the file");
    H5Pclose(access);
    H5Pclose(creation);
    return hdf;
}

Hdf hdf_open(const char *path)
{
    Hdf hdf = {0};
    start_library(&hdf);
    hid_t access = access_properties();
    hdf.root = TRY(&hdf, H5Fopen(path, H5F_ACC_RDONLY, access), "its first bytes or its end");
    H5Pclose(access);
    return hdf;
}

void hdf_close(Hdf *hdf)
{
    hdf_release(hdf, hdf->root);
    hdf->root = H5I_INVALID_HID;
}

hid_t hdf_group(Hdf *hdf, hid_t parent, const char *name)
{
    if (!hdf->writing)
        return TRY(hdf, H5Gopen2(parent, name, H5P_DEFAULT), name);
    hid_t creation = ordered_properties(H5P_GROUP_CREATE);
    hid_t group = TRY(hdf, H5Gcreate2(parent, name, H5P_DEFAULT, creation, H5P_DEFAULT), name);
    H5Pclose(creation);
    return group;
}

bool hdf_has_member(Hdf *hdf, hid_t group, const char *name)
{
    return TRY(hdf, H5Lexists(group, name, H5P_DEFAULT), name) > 0;
}

hid_t hdf_member(Hdf *hdf, hid_t group, const char *name)
{
    return TRY(hdf, H5Oopen(group, name, H5P_DEFAULT), name);
}

Arena hdf_members(Hdf *hdf, hid_t group)
{
    Arena names = {0};
    H5G_info_t info = {0};
    TRY(hdf, H5Gget_info(group, &info), "a group");
    for (hsize_t i = 0; !hdf->failed && i < info.nlinks; i++) {
        char name[256] = "";
        TRY(hdf,
            H5Lget_name_by_idx(group, ".", H5_INDEX_CRT_ORDER, H5_ITER_INC, i, name, sizeof name,
                               H5P_DEFAULT),
            "a group's members");
        arena_text(&names, name);
    }
    return names;
}

static herr_t keep_name(hid_t object, const char *name, const H5A_info_t *info, void *names)
{
    (void)object;
    (void)info;
    arena_text(names, name);
    return 0;
}

Arena hdf_attributes(Hdf *hdf, hid_t object)
{
    Arena names = {0};
    TRY(hdf, H5Aiterate2(object, H5_INDEX_CRT_ORDER, H5_ITER_INC, NULL, keep_name, &names),
        "a group's attributes");
    return names;
}

static hid_t cell_type(CellType type, size_t size)
{
    if (type != CELL_TEXT)
        return H5Tcopy(type == CELL_SIGNED     ? H5T_STD_I64LE
                       : type == CELL_UNSIGNED ? H5T_STD_U64LE
                                               : H5T_IEEE_F64LE);
    hid_t text = H5Tcopy(H5T_C_S1);
    H5Tset_size(text, size);
    H5Tset_strpad(text, H5T_STR_NULLPAD);
    H5Tset_cset(text, H5T_CSET_UTF8);
    return text;
}

static void put(Hdf *hdf, hid_t object, const char *name, hid_t type, const void *value)
{
    hid_t space = H5Screate(H5S_SCALAR);
    hid_t attribute =
        TRY(hdf, H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT), name);
    TRY(hdf, H5Awrite(attribute, type, value), name);
    hdf_release(hdf, attribute);
    H5Sclose(space);
    H5Tclose(type);
}

void hdf_put_text(Hdf *hdf, hid_t object, const char *name, const char *text)
{
    put(hdf, object, name, cell_type(CELL_TEXT, *text ? strlen(text) : 1), text);
}

void hdf_put_integer(Hdf *hdf, hid_t object, const char *name, int64_t value)
{
    put(hdf, object, name, cell_type(CELL_SIGNED, sizeof value), &value);
}

bool hdf_has(Hdf *hdf, hid_t object, const char *name, H5T_class_t class)
{
    if (TRY(hdf, H5Aexists(object, name), name) <= 0)
        return false;
    hid_t attribute = TRY(hdf, H5Aopen(object, name, H5P_DEFAULT), name);
    hid_t type = TRY(hdf, H5Aget_type(attribute), name);
    hid_t space = TRY(hdf, H5Aget_space(attribute), name);
    bool has = !hdf->failed && H5Tget_class(type) == class && H5Tis_variable_str(type) <= 0 &&
               H5Tget_size(type) <= MAX_TEXT_SIZE && H5Sget_simple_extent_npoints(space) == 1;
    hdf_release(hdf, space);
    hdf_release(hdf, type);
    hdf_release(hdf, attribute);
    return has;
}

static hid_t open_attribute(Hdf *hdf, hid_t object, const char *name, H5T_class_t class)
{
    if (!hdf_has(hdf, object, name, class))
        hdf_fail(hdf, "the attribute %s is missing or has the wrong type", name);
    return TRY(hdf, H5Aopen(object, name, H5P_DEFAULT), name);
}

char *hdf_get_text(Hdf *hdf, hid_t object, const char *name, Arena *arena)
{
    hid_t attribute = open_attribute(hdf, object, name, H5T_STRING);
    hid_t type = TRY(hdf, H5Aget_type(attribute), name);
    char *text = arena_zeroed(arena, hdf->failed ? 1 : H5Tget_size(type) + 1, 1);
    TRY(hdf, H5Aread(attribute, type, text), name);
    hdf_release(hdf, type);
    hdf_release(hdf, attribute);
    return text;
}

int64_t hdf_get_integer(Hdf *hdf, hid_t object, const char *name)
{
    int64_t value = 0;
    hid_t attribute = open_attribute(hdf, object, name, H5T_INTEGER);
    TRY(hdf, H5Aread(attribute, H5T_NATIVE_INT64, &value), name);
    hdf_release(hdf, attribute);
    return value;
}

static Shape measure(Hdf *hdf, hid_t array, const char *name)
{
    hsize_t extent[H5S_MAX_RANK] = {0};
    hid_t type = TRY(hdf, H5Dget_type(array), name), space = TRY(hdf, H5Dget_space(array), name);
    hid_t rank = TRY(hdf, H5Sget_simple_extent_dims(space, extent, NULL), name);
    if (rank != 1 && !(rank == 2 && extent[1]))
        hdf_fail(hdf, "the dataset %s has the wrong shape", name);
    Shape shape = {0};
    if (!hdf->failed)
        shape = (Shape){.size = H5Tget_size(type), .rows = extent[0], .lanes = extent[1]};
    hdf_release(hdf, space);
    hdf_release(hdf, type);
    return shape;
}

Shape hdf_measure(Hdf *hdf, hid_t group, const char *name)
{
    hid_t array = TRY(hdf, H5Dopen2(group, name, H5P_DEFAULT), name);
    Shape shape = measure(hdf, array, name);
    hdf_release(hdf, array);
    return shape;
}

static hid_t open_array(Hdf *hdf, hid_t group, const char *name, Shape shape, hid_t type)
{
    hid_t array = TRY(hdf, H5Dopen2(group, name, H5P_DEFAULT), name);
    Shape found = measure(hdf, array, name);
    hid_t stored = TRY(hdf, H5Dget_type(array), name);
    if (found.rows != shape.rows || found.lanes != shape.lanes || H5Tequal(stored, type) <= 0)
        hdf_fail(hdf, "the dataset %s has the wrong type or length", name);
    hdf_release(hdf, stored);
    return array;
}

static hid_t create_array(Hdf *hdf, hid_t group, const char *name, Shape shape, hid_t type,
                          size_t chunk_rows)
{
    int rank = shape.lanes ? 2 : 1;
    hid_t space = H5Screate_simple(rank, (hsize_t[]){shape.rows, shape.lanes}, NULL);
    hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_obj_track_times(creation, false);
    if (shape.rows) {
        hsize_t chunk[] = {shape.rows < chunk_rows ? shape.rows : chunk_rows, 1};
        H5Pset_chunk(creation, rank, chunk);
        H5Pset_shuffle(creation);
        H5Pset_deflate(creation, (unsigned)hdf->level);
        H5Pset_fletcher32(creation);
    }
    hid_t array =
        TRY(hdf, H5Dcreate2(group, name, type, space, H5P_DEFAULT, creation, H5P_DEFAULT), name);
    H5Pclose(creation);
    H5Sclose(space);
    return array;
}

hid_t hdf_array(Hdf *hdf, hid_t group, const char *name, Shape shape, size_t chunk_rows)
{
    hid_t type = cell_type(shape.type, shape.size);
    hid_t array = hdf->writing ? create_array(hdf, group, name, shape, type, chunk_rows)
                               : open_array(hdf, group, name, shape, type);
    H5Tclose(type);
    return array;
}

static void copy_cells(Cells to, Cells from, size_t count, size_t size)
{
    char *target = to.first;
    const char *source = from.first;
    for (size_t i = 0; i < count; i++, target += to.stride, source += from.stride)
        if (size == sizeof(int64_t))
            memcpy(target, source, sizeof(int64_t)); /* one instruction */
        else
            memcpy(target, source, size);
}

static void check_texts_end(Hdf *hdf, const char *texts, size_t count, size_t size)
{
    for (size_t i = 1; !hdf->failed && i <= count; i++)
        if (texts[i * size - 1])
            hdf_fail(hdf, "a text is too long for its column");
}

void hdf_transfer(Hdf *hdf, hid_t array, Shape shape, uint64_t first, size_t count, size_t lane,
                  Cells cells)
{
    if (hdf->failed || !count)
        return;
    hsize_t start[] = {first, lane}, extent[] = {count, 1};
    hid_t type = cell_type(shape.type, shape.size);
    hid_t memory = H5Screate_simple(shape.lanes ? 2 : 1, extent, NULL);
    hid_t file = TRY(hdf, H5Dget_space(array), "a dataset");
    TRY(hdf, H5Sselect_hyperslab(file, H5S_SELECT_SET, start, NULL, extent, NULL), "a dataset");
    Cells packed = {alloc_resize(NULL, count, shape.size), shape.size};
    if (hdf->writing) {
        copy_cells(packed, cells, count, shape.size);
        TRY(hdf, H5Dwrite(array, type, memory, file, H5P_DEFAULT, packed.first), "a dataset");
    } else {
        TRY(hdf, H5Dread(array, type, memory, file, H5P_DEFAULT, packed.first), "a dataset");
        if (shape.type == CELL_TEXT)
            check_texts_end(hdf, packed.first, count, shape.size);
        if (!hdf->failed)
            copy_cells(cells, packed, count, shape.size);
    }
    free(packed.first);
    hdf_release(hdf, file);
    H5Sclose(memory);
    H5Tclose(type);
}

void hdf_whole(Hdf *hdf, hid_t group, const char *name, Shape shape, Cells cells,
               size_t lane_stride)
{
    enum { CHUNK_ROWS = 1 << 13 };
    hid_t array = hdf_array(hdf, group, name, shape, CHUNK_ROWS);
    for (uint64_t first = 0; first < shape.rows; first += CHUNK_ROWS) {
        size_t count = shape.rows - first < CHUNK_ROWS ? shape.rows - first : CHUNK_ROWS;
        for (size_t lane = 0; lane < (shape.lanes ? shape.lanes : 1); lane++) {
            char *cell = (char *)cells.first + first * cells.stride + lane * lane_stride;
            hdf_transfer(hdf, array, shape, first, count, lane, (Cells){cell, cells.stride});
        }
    }
    hdf_release(hdf, array);
}

void hdf_numbers(Hdf *hdf, hid_t group, const char *name, CellType type, size_t count, Cells cells)
{
    hdf_whole(hdf, group, name, (Shape){.type = type, .size = 8, .rows = count}, cells, 0);
}
