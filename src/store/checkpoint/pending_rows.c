#include "store/checkpoint/pending_rows.h"

#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "store/checkpoint/disk.h"
#include "store/checksum.h"

enum { PIECE_BYTES = 1 << 16 };

typedef struct {
    int descriptor;
    off_t end;
    size_t users; /* the PendingRows in it, and the spool until it is retired */
} SpoolFile;

struct Spool {
    char *path;
    const Header *header;
    pthread_mutex_t mutex; /* over `current`, and each file's `end` and `users` */
    SpoolFile *current;
    char *piece; /* the one last read */
};

/* The rows of one table, in pieces that are all full but the last. */
typedef struct {
    uint64_t row_count;
    off_t *offsets;
    size_t piece_count;
    char *piece; /* the one being filled */
} Strand;

struct PendingRows {
    RowSink sink;
    Spool *spool;
    SpoolFile *file;
    RowsChecksum *checksum; /* NULL once ended */
    Strand strands[];
};

static size_t piece_rows(const Table *table)
{
    return PIECE_BYTES / table->row_size + 1;
}

Spool *spool_new(const char *path, const Header *header)
{
    Spool *spool = alloc_zeroed(1, sizeof *spool);
    spool->path = alloc_printf("%s", path);
    spool->header = header;
    pthread_mutex_init(&spool->mutex, NULL);
    size_t widest = 0;
    for (size_t t = 0; t < header->table_count; t++)
        widest = header->tables[t].row_size > widest ? header->tables[t].row_size : widest;
    spool->piece = alloc_resize(NULL, PIECE_BYTES + widest, 1);
    return spool;
}

static void leave_file(Spool *spool, SpoolFile **user)
{
    pthread_mutex_lock(&spool->mutex);
    SpoolFile *file = *user;
    *user = NULL;
    bool last = file && !--file->users;
    pthread_mutex_unlock(&spool->mutex);
    if (last) {
        close(file->descriptor);
        free(file);
    }
}

void spool_retire(Spool *spool)
{
    leave_file(spool, &spool->current);
}

void spool_free(Spool *spool)
{
    spool_retire(spool);
    pthread_mutex_destroy(&spool->mutex);
    free(spool->piece);
    free(spool->path);
    free(spool);
}

static bool open_file(Spool *spool, Error *error)
{
    char *name = disk_temporary(spool->path);
    int descriptor = open(name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (descriptor < 0) {
        disk_fail(error, "create", name);
    } else {
        unlink(name);
        spool->current = alloc_zeroed(1, sizeof *spool->current);
        *spool->current = (SpoolFile){.descriptor = descriptor, .users = 1};
    }
    free(name);
    return descriptor >= 0;
}

/* Finds room in the rows' file, which is the spool's current one when they first ask. */
static bool reserve(PendingRows *pending, size_t size, off_t *offset, Error *error)
{
    Spool *spool = pending->spool;
    pthread_mutex_lock(&spool->mutex);
    if (!pending->file && (spool->current || open_file(spool, error))) {
        pending->file = spool->current;
        pending->file->users++;
    }
    if (pending->file) {
        *offset = pending->file->end;
        pending->file->end += (off_t)size;
    }
    pthread_mutex_unlock(&spool->mutex);
    return pending->file;
}

static bool write_piece(PendingRows *pending, size_t table, size_t count, Error *error)
{
    Strand *strand = &pending->strands[table];
    size_t size = count * pending->spool->header->tables[table].row_size;
    off_t offset = 0;
    if (!reserve(pending, size, &offset, error))
        return false;
    if (!disk_write(pending->file->descriptor, strand->piece, size, offset))
        return disk_fail(error, "write rows beside", pending->spool->path);
    strand->offsets = alloc_resize(strand->offsets, strand->piece_count + 1, sizeof(off_t));
    strand->offsets[strand->piece_count++] = offset;
    RowSink *checksum = rows_checksum_sink(pending->checksum);
    return checksum->write(checksum, table, strand->piece, count, error);
}

static bool write_rows(RowSink *sink, size_t table, const void *rows, size_t count, Error *error)
{
    PendingRows *pending = (PendingRows *)sink;
    Strand *strand = &pending->strands[table];
    const Table *layout = &pending->spool->header->tables[table];
    size_t capacity = piece_rows(layout), row_size = layout->row_size;
    if (!strand->piece)
        strand->piece = alloc_resize(NULL, capacity, row_size);
    for (const char *next = rows; count;) {
        size_t filled = strand->row_count % capacity, room = capacity - filled;
        size_t taken = count < room ? count : room;
        memcpy(strand->piece + filled * row_size, next, taken * row_size);
        if (taken == room && !write_piece(pending, table, capacity, error))
            return false;
        strand->row_count += taken;
        next += taken * row_size;
        count -= taken;
    }
    return true;
}

PendingRows *spool_pending_rows(Spool *spool)
{
    const Header *header = spool->header;
    PendingRows *pending = alloc_zeroed(1, sizeof *pending + header->table_count * sizeof(Strand));
    pending->sink.write = write_rows;
    pending->spool = spool;
    pending->checksum = rows_checksum_new(header->tables, header->table_count);
    return pending;
}

RowSink *pending_rows_sink(PendingRows *pending)
{
    return &pending->sink;
}

bool pending_rows_end(PendingRows *pending, uint64_t *rows_checksum, Error *error)
{
    const Header *header = pending->spool->header;
    for (size_t t = 0; t < header->table_count; t++) {
        Strand *strand = &pending->strands[t];
        size_t rest = strand->row_count % piece_rows(&header->tables[t]);
        if (rest && !write_piece(pending, t, rest, error))
            return false;
        free(strand->piece);
        strand->piece = NULL;
    }
    *rows_checksum = rows_checksum_end(pending->checksum);
    pending->checksum = NULL;
    return true;
}

void pending_rows_drop(PendingRows *pending)
{
    if (!pending)
        return;
    if (pending->checksum)
        rows_checksum_end(pending->checksum);
    for (size_t t = 0; t < pending->spool->header->table_count; t++) {
        free(pending->strands[t].piece);
        free(pending->strands[t].offsets);
    }
    leave_file(pending->spool, &pending->file);
    free(pending);
}

uint64_t pending_rows_row_count(const PendingRows *pending, size_t table)
{
    return pending->strands[table].row_count;
}

/* `buffer` has room for a piece. */
static const void *read_rows(const PendingRows *pending, size_t table, uint64_t first, char *buffer,
                             size_t *count, Error *error)
{
    const Strand *strand = &pending->strands[table];
    const Table *layout = &pending->spool->header->tables[table];
    size_t capacity = piece_rows(layout), skipped = first % capacity;
    uint64_t left = strand->row_count - first;
    *count = left < capacity - skipped ? left : capacity - skipped;
    if (first / capacity == strand->piece_count)
        return strand->piece + skipped * layout->row_size;
    off_t offset = strand->offsets[first / capacity] + (off_t)(skipped * layout->row_size);
    if (disk_read(pending->file->descriptor, buffer, *count * layout->row_size, offset))
        return buffer;
    disk_fail(error, "read the rows beside", pending->spool->path);
    return NULL;
}

const void *pending_rows_read(const PendingRows *pending, size_t table, uint64_t first,
                              size_t *count, Error *error)
{
    return read_rows(pending, table, first, pending->spool->piece, count, error);
}

static void *duplicate(const void *array, size_t count, size_t size)
{
    return array ? memcpy(alloc_resize(NULL, count, size), array, count * size) : NULL;
}

/* A piece never changes once it is in the file, so only the last one's rows are copied. */
PendingRows *pending_rows_snapshot(const PendingRows *pending)
{
    Spool *spool = pending->spool;
    const Header *header = spool->header;
    PendingRows *snapshot =
        duplicate(pending, 1, sizeof *pending + header->table_count * sizeof(Strand));
    snapshot->checksum = NULL;
    for (size_t t = 0; t < header->table_count; t++) {
        Strand *strand = &snapshot->strands[t];
        const Table *table = &header->tables[t];
        strand->offsets = duplicate(strand->offsets, strand->piece_count, sizeof(off_t));
        strand->piece =
            duplicate(strand->piece, strand->row_count % piece_rows(table), table->row_size);
    }
    pthread_mutex_lock(&spool->mutex);
    if (snapshot->file)
        snapshot->file->users++;
    pthread_mutex_unlock(&spool->mutex);
    return snapshot;
}

bool pending_rows_copy(const PendingRows *snapshot, RowSink *sink, Error *error)
{
    const Header *header = snapshot->spool->header;
    bool good = true;
    for (size_t t = 0; good && t < header->table_count; t++) {
        char *buffer =
            alloc_resize(NULL, piece_rows(&header->tables[t]), header->tables[t].row_size);
        size_t count = 0;
        for (uint64_t row = 0; good && row < snapshot->strands[t].row_count; row += count) {
            const void *rows = read_rows(snapshot, t, row, buffer, &count, error);
            good = rows && sink->write(sink, t, rows, count, error);
        }
        free(buffer);
    }
    return good;
}
