/* What `problem new` writes for a kind with the author's own checker: a small task that shows each part. */
#pragma once

#include "judge/author/template.h"

extern const struct template_file scaffold_checker_files[];
