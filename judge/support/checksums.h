/*
 * What tilejudge last wrote into a folder, so that it never replaces a user's edit. The folder's
 * .checksums.json holds hashes by file name:
 *
 *     {"format": 1, "files": {"grades.csv": ["HASH BEFORE THE LAST WRITE", "HASH AFTER IT"]}}
 *
 * A hash is recorded before its file is written, so a kill between the two does not look like an edit. The
 * caller holds the folder's lock.
 */
#pragma once

#include "judge/support/hash.h"
#include "judge/support/string_list.h"

enum checksum_state {
    CHECKSUM_UNEDITED, /* as tilejudge wrote it; or it is absent or empty */
    CHECKSUM_EDITED,
    CHECKSUM_UNKNOWN, /* no hash is recorded, as in a folder that an older tilejudge made */
};

bool checksums_state(const char *folder, const char *name, enum checksum_state *state, struct error *error);
/* Refuses a file that was edited, and says what to do. Call it before long work that ends in replacing it. */
bool checksums_check(const char *folder, const char *name, struct error *error);

/* For a file that the caller is about to write. Whatever is there now counts as unedited too. */
bool checksums_record(const char *folder, const char *name, struct hash hash, struct error *error);

/*
 * Records and writes a file, unless it has other content that was edited: that is refused. Other content of
 * unknown origin is first renamed by file_set_aside, and a sentence in `notes` says so.
 */
bool checksums_write(const char *folder, const char *name, const struct strbuf *text,
                     struct string_list *notes, struct error *error);
