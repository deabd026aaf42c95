/* What an import reports while it runs. A worker sends each entry at once, so that the cook knows
 * which files to watch even after a crash. */
#ifndef CELLAR_COOK_IMPORT_JOURNAL_H
#define CELLAR_COOK_IMPORT_JOURNAL_H

#include "cook/import/import.h"

typedef enum cellar_journal_kind {
    CELLAR_JOURNAL_READING, /* `number` more bytes are about to be read. */
    CELLAR_JOURNAL_FILE,    /* `text` is the path, and `number` its state. */
    CELLAR_JOURNAL_FAILED,  /* `text` is the message, and `number` its cellar_import_error. */
    CELLAR_JOURNAL_DONE,    /* The store holds a whole scene. */
} cellar_journal_kind;

typedef struct cellar_journal_entry {
    cellar_journal_kind kind;
    uint64_t number;
    cellar_hash hash;
    const char *text; /* May be NULL. */
} cellar_journal_entry;

/* Where an import's entries go. The entry is borrowed for the call. */
typedef void cellar_journal_sink(const cellar_journal_entry *entry, void *user);

/* The sum of the entries so far. */
typedef struct cellar_journal {
    GPtrArray *files; /* Of cellar_import_file. */
    uint64_t read_bytes;
    GError *error;
    bool done;
} cellar_journal;

cellar_journal *cellar_journal_new(void);
void cellar_journal_free(cellar_journal *journal);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_journal, cellar_journal_free)

/* Forgets all entries. */
void cellar_journal_reset(cellar_journal *journal);

/* A sink, whose `user` is a cellar_journal. */
void cellar_journal_add(const cellar_journal_entry *entry, void *user);

/* False if nobody listens any more. */
bool cellar_journal_send(const cellar_journal_entry *entry, int fd);

/* Adds the whole entries at the start of `received`, and removes them from it. */
void cellar_journal_receive(cellar_journal *journal, GByteArray *received);

#endif
