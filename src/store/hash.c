#include "store/hash.h"

#include <inttypes.h>
#include <openssl/evp.h>
#include <openssl/sha.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"

Hash *hash_new(void)
{
    Hash *hash = EVP_MD_CTX_new();
    if (!hash || !EVP_DigestInit_ex(hash, EVP_sha256(), NULL))
        abort(); /* nothing may be stored or believed without it */
    return hash;
}

void hash_add(Hash *hash, const void *bytes, size_t size)
{
    EVP_DigestUpdate(hash, bytes, size);
}

static void hash_end(Hash *hash, unsigned char bytes[SHA256_DIGEST_LENGTH])
{
    EVP_DigestFinal_ex(hash, bytes, NULL);
    EVP_MD_CTX_free(hash);
}

void hash_end_text(Hash *hash, char text[DIGEST_TEXT_SIZE])
{
    unsigned char bytes[SHA256_DIGEST_LENGTH];
    hash_end(hash, bytes);
    for (size_t i = 0; i < sizeof bytes; i++)
        snprintf(text + 2 * i, 3, "%02x", bytes[i]);
}

void hash_end_into(Hash *hash, Hash *outer)
{
    unsigned char bytes[SHA256_DIGEST_LENGTH];
    hash_end(hash, bytes);
    hash_add(outer, bytes, sizeof bytes);
}

uint64_t hash_end_checksum(Hash *hash)
{
    unsigned char bytes[SHA256_DIGEST_LENGTH];
    uint64_t checksum;
    hash_end(hash, bytes);
    memcpy(&checksum, bytes, sizeof checksum);
    return checksum;
}

static void add_item(Hash *hash, const char *text)
{
    hash_add(hash, text, strlen(text) + 1);
}

static void add_number_item(Hash *hash, size_t number)
{
    char text[COUNT_TEXT_SIZE];
    add_item(hash, count_format(number, text));
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const Attribute *)a)->name, ((const Attribute *)b)->name);
}

static void add_identity(Hash *hash, const Header *header)
{
    Attribute *keys = alloc_zeroed(header->attribute_count, sizeof *keys);
    size_t count = 0;
    for (size_t i = 0; i < header->attribute_count; i++)
        if (header->attributes[i].identity)
            keys[count++] = header->attributes[i];
    qsort(keys, count, sizeof *keys, compare_names);
    add_number_item(hash, count);
    for (size_t i = 0; i < count; i++) {
        add_item(hash, keys[i].name);
        add_item(hash, keys[i].text);
    }
    free(keys);
}

void hash_plan(const Header *header, char digest[DIGEST_TEXT_SIZE])
{
    const Plan *plan = &header->plan;
    Hash *hash = hash_new();
    add_item(hash, header->kind);
    add_item(hash, plan->format->scheme);
    add_identity(hash, header);
    add_number_item(hash, plan->format->word_count);
    add_number_item(hash, plan->unit_count);
    for (size_t i = 0; i < plan->unit_count; i++)
        hash_add(hash, plan->units[i].words, plan->format->word_count * sizeof(int64_t));
    hash_end_text(hash, digest);
}

uint64_t hash_unit(const StoredJob *stored, size_t unit, const Count *counters,
                   uint64_t rows_checksum)
{
    uint64_t numbers[] = {unit, rows_checksum};
    Hash *hash = hash_new();
    hash_add(hash, stored->plan_digest, DIGEST_TEXT_SIZE - 1);
    hash_add(hash, numbers, sizeof numbers);
    hash_add(hash, counters, stored->counter_length * sizeof *counters);
    return hash_end_checksum(hash);
}

/* Takes the line. */
static void add_line(Hash *hash, char *line)
{
    hash_add(hash, line, strlen(line));
    free(line);
}

void hash_results(const Header *header, const TableDigest *table_digests,
                  char digest[DIGEST_TEXT_SIZE])
{
    Hash *hash = hash_new();
    for (size_t t = 0; t < header->table_count; t++) {
        const Table *table = &header->tables[t];
        add_line(hash, alloc_printf("table %s %" PRIu64 " %s\n", table->name,
                                    table_digests[t].row_count, table_digests[t].sha256));
        for (size_t c = 0; c < table->column_count; c++) {
            const Column *column = &table->columns[c];
            add_line(hash, alloc_printf("column %s %s %zu\n", column->name,
                                        column_type_name(column->type), column->size));
        }
    }
    hash_end_text(hash, digest);
}

const char *column_type_name(ColumnType type)
{
    static const char *const names[] = {
        [COLUMN_INTEGER] = "integer", [COLUMN_TEXT] = "text", [COLUMN_COUNT] = "count"};
    return names[type];
}
