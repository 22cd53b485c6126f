/*
 * GCC reads <stdc-predef.h> before every source, and looks for it on the include path. So a file of that name
 * reaches every compiler that a makefile or CMake starts, by any name or path, and with no change of flags.
 */
#include "judge/build/old_compiler.h"

#include <regex.h>
#include <stdio.h>
#include <string.h>

#include "validator/support/embed.h"

EMBED_FILE(old_compiler_header, "judge/build/assets/stdc-predef.h.in");

bool old_compiler_find_version(struct old_compiler *compiler, const char *output)
{
    regex_t missing;
    regmatch_t match[4];
    if (regcomp(&missing, "(^| )(gcc|g\\+\\+)-([0-9][0-9.]{0,6}): (No such file|([Cc]ommand )?not found)",
                REG_EXTENDED | REG_NEWLINE) != 0)
        return false;
    const bool found = regexec(&missing, output, COUNT_OF(match), match, 0) == 0;
    regfree(&missing);
    if (found)
        snprintf(compiler->version, sizeof compiler->version, "%.*s", (int)(match[3].rm_eo - match[3].rm_so),
                 output + match[3].rm_so);
    return found;
}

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

static void add_version(struct string_list *command, const char *version)
{
    string_list_add(command, "sh");
    string_list_add(command, "-c");
    string_list_add(command,
                    "for name in gcc g++; do ln -s \"$(command -v $name)\" \"$TMPDIR/$name-$0\"; done; "
                    "PATH=\"$PATH:$TMPDIR\" exec \"$@\"");
    string_list_add(command, version);
}

static void add_header(struct string_list *command, int level)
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

void old_compiler_add_command(struct string_list *command, const struct old_compiler *compiler)
{
    if (compiler->version[0])
        add_version(command, compiler->version);
    if (compiler->level)
        add_header(command, compiler->level);
}
