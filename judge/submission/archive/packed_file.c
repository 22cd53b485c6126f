#include "judge/submission/archive/packed_file.h"

#include <archive.h>
#include <stdarg.h>

#include "validator/support/format.h"

bool packed_read(struct packed_file *file, uint64_t offset, void *bytes, size_t length)
{
    if (offset > file->size || length > file->size - offset)
        return packed_damaged(file, "it ends too early");
    for (size_t done = 0; done < length;) {
        const ssize_t got =
            TEMP_FAILURE_RETRY(pread(file->fd, (char *)bytes + done, length - done, (off_t)(offset + done)));
        if (got <= 0)
            return packed_judge_failed(file, got ? strerror(errno) : "it changed while it was read");
        done += (size_t)got;
    }
    return true;
}

uint64_t packed_number(const unsigned char *bytes, size_t length)
{
    uint64_t number = 0;
    while (length)
        number = number << 8 | bytes[--length];
    return number;
}

bool packed_fail(struct packed_file *file, enum verdict verdict, const char *format, ...)
{
    if (file->failed)
        return false;
    file->failed = true;
    file->verdict = verdict;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(file->message, sizeof file->message, format, arguments);
    va_end(arguments);
    return false;
}

bool packed_damaged(struct packed_file *file, const char *cause)
{
    return packed_fail(file, VERDICT_CE,
                       "%.200s is damaged or cut short (%.*s). Please pack it again, as one zip or tar.gz.",
                       file->name, (int)strcspn(cause, "\n"), cause);
}

bool packed_unsupported(struct packed_file *file, const char *cause)
{
    return packed_fail(file, VERDICT_CE,
                       "%.200s is compressed in a way that the judge cannot read (%s). Pack it again with "
                       "\"tar -czf work.tar.gz FOLDER\", which Windows has too.",
                       file->name, cause);
}

bool packed_judge_failed(struct packed_file *file, const char *cause)
{
    return packed_fail(file, VERDICT_JE, "The judge could not read %.200s: %s.", file->name, cause);
}

bool packed_has_password(struct packed_file *file)
{
    return packed_fail(file, VERDICT_CE, "%.200s has a password. Pack it again without one.", file->name);
}

bool packed_is_split(struct packed_file *file)
{
    return packed_fail(
        file, VERDICT_CE,
        "%.200s is damaged, or is one part of a split archive. Please pack it again, as one file.",
        file->name);
}

bool packed_too_large(struct packed_file *file, uint64_t limit)
{
    return packed_fail(
        file, VERDICT_CE,
        "%.200s is too large: it takes more than %s unpacked. Leave out what the program does not need.",
        file->name, format_size((double)limit).text);
}

bool packed_too_many_entries(struct packed_file *file)
{
    return packed_fail(file, VERDICT_CE,
                       "%.200s has more than %s entries. Leave out what the program does not need.",
                       file->name, format_number(PACKED_ENTRY_LIMIT).text);
}

bool packed_library_failed(struct packed_file *file, struct archive *archive)
{
    const char *cause = archive_error_string(archive) ?: "its contents make no sense";
    if (archive_errno(archive) == ENOMEM)
        return packed_judge_failed(file, cause);
    /*
     * libarchive gives these the same code as damage. The verdict is the same, and only the advice differs.
     */
    if (strstr(cause, "Unsupported ZIP compression") || strstr(cause, "solid archive") ||
        strstr(cause, "codec ID") || strstr(cause, "Unsupported filter"))
        return packed_unsupported(file, cause);
    return packed_damaged(file, cause);
}
