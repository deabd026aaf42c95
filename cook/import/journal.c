#include "cook/import/journal.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* Both ends are the same program, so the layout is the compiler's. The text follows. */
typedef struct entry_header {
    uint64_t kind;
    uint64_t number;
    cellar_hash hash;
    uint64_t text_bytes;
} entry_header;

static void free_file(void *element) {
    cellar_import_file *file = element;
    g_free(file->path);
    g_free(file);
}

cellar_journal *cellar_journal_new(void) {
    cellar_journal *journal = g_new0(cellar_journal, 1);
    journal->files = g_ptr_array_new_with_free_func(free_file);
    return journal;
}

void cellar_journal_free(cellar_journal *journal) {
    g_ptr_array_unref(journal->files);
    g_clear_error(&journal->error);
    g_free(journal);
}

void cellar_journal_reset(cellar_journal *journal) {
    g_ptr_array_set_size(journal->files, 0);
    g_clear_error(&journal->error);
    *journal = (cellar_journal){.files = journal->files};
}

static void add_file(cellar_journal *journal, const cellar_journal_entry *entry) {
    cellar_import_file *file = g_new(cellar_import_file, 1);
    file->path = g_strdup(entry->text);
    file->state = (cellar_import_file_state)entry->number;
    file->hash = entry->hash;
    g_ptr_array_add(journal->files, file);
}

void cellar_journal_add(const cellar_journal_entry *entry, void *user) {
    cellar_journal *journal = user;
    switch (entry->kind) {
    case CELLAR_JOURNAL_READING:
        journal->read_bytes += entry->number;
        break;
    case CELLAR_JOURNAL_FILE:
        add_file(journal, entry);
        break;
    case CELLAR_JOURNAL_FAILED:
        g_clear_error(&journal->error);
        journal->error = g_error_new_literal(CELLAR_IMPORT_ERROR, (int)entry->number, entry->text);
        break;
    case CELLAR_JOURNAL_DONE:
        journal->done = true;
        break;
    }
}

static bool write_all(int fd, const void *bytes, size_t size) {
    size_t done = 0;
    while (done < size) {
        const ssize_t count = write(fd, (const uint8_t *)bytes + done, size - done);
        if (count >= 0) {
            done += (size_t)count;
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

bool cellar_journal_send(const cellar_journal_entry *entry, int fd) {
    const entry_header header = {
        .kind = entry->kind,
        .number = entry->number,
        .hash = entry->hash,
        .text_bytes = entry->text != NULL ? strlen(entry->text) : 0,
    };
    /* In one piece, since each write wakes the cook. */
    g_autoptr(GByteArray) whole = g_byte_array_new();
    g_byte_array_append(whole, (const guint8 *)&header, sizeof(header));
    g_byte_array_append(whole, (const guint8 *)entry->text, (guint)header.text_bytes);
    return write_all(fd, whole->data, whole->len);
}

void cellar_journal_receive(cellar_journal *journal, GByteArray *received) {
    size_t offset = 0;
    entry_header header;
    while (received->len - offset >= sizeof(header)) {
        memcpy(&header, received->data + offset, sizeof(header));
        const size_t text_offset = offset + sizeof(header);
        if (header.text_bytes > received->len - text_offset) {
            break;
        }

        g_autofree char *text = g_strndup((char *)received->data + text_offset, header.text_bytes);
        const cellar_journal_entry entry = {
            .kind = (cellar_journal_kind)header.kind,
            .number = header.number,
            .hash = header.hash,
            .text = text,
        };
        cellar_journal_add(&entry, journal);
        offset = text_offset + header.text_bytes;
    }
    if (offset > 0) {
        g_byte_array_remove_range(received, 0, (guint)offset);
    }
}
