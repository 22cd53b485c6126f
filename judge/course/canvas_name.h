/* The name that a student gave a file, from the one that Canvas gave it. */
#pragma once

/*
 * Undoes Canvas's renaming of a second upload: "weights-1.bin.gz" and "main-UUID.py" become "weights.bin.gz"
 * and "main.py". Any other name stays as it is.
 */
void canvas_name_restore(char *name);
