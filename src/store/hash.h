/* SHA-256, and the digests that docs/format.md builds from it. */
#ifndef GAMECENSUS_STORE_HASH_H
#define GAMECENSUS_STORE_HASH_H

#include "store/contents.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are hashed as they lie");

typedef struct evp_md_ctx_st Hash;

Hash *hash_new(void);
void hash_add(Hash *hash, const void *bytes, size_t size);
/* Each of these ends the hash and frees it. */
void hash_end_text(Hash *hash, char text[DIGEST_TEXT_SIZE]);
void hash_end_into(Hash *hash, Hash *outer);
uint64_t hash_end_checksum(Hash *hash);

void hash_plan(const Header *header, char digest[DIGEST_TEXT_SIZE]);

uint64_t hash_unit(const StoredJob *stored, size_t unit, const Count *counters,
                   uint64_t rows_checksum);

/* What a file says of one table's rows. */
typedef struct {
    uint64_t row_count;
    char sha256[DIGEST_TEXT_SIZE]; /* only in a complete file */
} TableDigest;

void hash_results(const Header *header, const TableDigest *table_digests,
                  char digest[DIGEST_TEXT_SIZE]);

/* "integer", "text" or "count". */
const char *column_type_name(ColumnType type);

#endif
