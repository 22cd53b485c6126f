/*
 * GCC reads <stdc-predef.h> before every source, and looks for it on the include path. So a file of that name
 * reaches every compiler that a makefile or CMake starts, by any name or path, and with no change of flags.
 */
#include "judge/build/old_compiler.h"

#include <string.h>

#include "validator/support/embed.h"

EMBED_FILE(old_compiler_header, "judge/build/assets/stdc-predef.h.in");

bool old_compiler_may_help(const char *output)
{
    static const char *const signs[] = {
        "was not declared",   "has not been declared", "does not name a",
        "is not a member",    "incomplete type",       "did you forget to",
        "[-Wimplicit-",       "[-Wint-conversion]",    "[-Wincompatible-pointer-types]",
        "[-Wreturn-mismatch]"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (strstr(output, signs[i]))
            return true;
    return false;
}

size_t old_compiler_count_errors(const char *output)
{
    size_t count = 0;
    for (; (output = strstr(output, "error:")); output++)
        count++;
    return count;
}

void old_compiler_add_command(struct string_list *command, int level)
{
    string_list_add(command, "sh");
    string_list_add(command, "-c");
    string_list_add(command, "printf %s \"$0\" >\"$TMPDIR/stdc-predef.h\" && export "
                             "C_INCLUDE_PATH=\"$TMPDIR${C_INCLUDE_PATH:+:$C_INCLUDE_PATH}\" "
                             "CPLUS_INCLUDE_PATH=\"$TMPDIR${CPLUS_INCLUDE_PATH:+:$CPLUS_INCLUDE_PATH}\" && "
                             "exec \"$@\"");
    string_list_printf(command, "#define TILEJUDGE_LEVEL %d\n%.*s", level,
                       (int)(old_compiler_header_end - old_compiler_header), old_compiler_header);
}
