#include "judge/kinds/slide/driver.h"

#include <inttypes.h>

#include "validator/support/embed.h"
#include "validator/support/path.h"

EMBED_FILE(slide_c, "judge/kinds/slide/assets/tilejudge_slide.c.in");
EMBED_FILE(slide_python, "judge/kinds/slide/assets/tilejudge_slide.py.in");
EMBED_FILE(slide_java, "judge/kinds/slide/assets/TilejudgeSlide.java.in");

static const struct main_program {
    const char *language, *module, *name, *text;
} main_programs[] = {
    {"c", "slide", "tilejudge_slide.c", slide_c},
    {"c++", "slide", "tilejudge_slide.cpp", slide_c},
    {"python", "slide", "tilejudge_slide.py", slide_python},
    {"java", "Slide", "TilejudgeSlide.java", slide_java},
    {0},
};

static const struct main_program *find_main(const char *language)
{
    const struct main_program *found = main_programs;
    while (found->language && strcmp(found->language, language) != 0)
        found++;
    return found;
}

static const char *module_name(const struct problem *problem, const char *language)
{
    (void)problem;
    return find_main(language)->module;
}

static void write_value(struct strbuf *out, char letter, const struct rules *rules, const char *path)
{
    if (letter == 'R' || letter == 'C')
        strbuf_printf(out, "%d", letter == 'R' ? rules->spec.rows : rules->spec.columns);
    for (int tile = 0; letter == 'F' && tile <= game_top_tile(rules->spec.game); tile++)
        strbuf_printf(out, "%s%" PRIu64, tile ? ", " : "", rules_face(rules, tile));
    if (letter == 'P')
        strbuf_add_text(out, path);
    for (const char *at = path; letter == 'M' && at < path_extension(path); at++)
        strbuf_add_char(out, (char)(*at == '/' ? '.' : *at));
}

/* In an asset, @ROWS@, @COLUMNS@, @FACES@, @PATH@ and @MODULE@ stand for their values. */
static bool write_main(const struct problem *problem, const char *language, const char *path,
                       struct bundle *files, struct error *error)
{
    const struct main_program *program = find_main(language);
    struct bundle_file *file = bundle_add(files, program->name, error);
    if (!file)
        return false;
    for (const char *at = program->text; *at; at++) {
        if (*at == '@') {
            write_value(&file->content, at[1], problem->rules, path);
            at = strchr(at + 1, '@');
        } else {
            strbuf_add_char(&file->content, *at);
        }
    }
    return !file->content.failed || error_no_memory(error);
}

const struct driver slide_driver = {.module = module_name, .write = write_main, .needs_plain_path = true};
