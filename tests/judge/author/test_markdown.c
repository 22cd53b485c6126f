#include "judge/author/markdown.h"

#include "tests/support/unit.h"

#define MATH(tex) "<span class=\"math\">" tex "</span>"
#define DISPLAY(tex) "<span class=\"math display\">" tex "</span>"

static void assert_renders(const char *markdown, const char *part)
{
    AUTO_STRBUF struct strbuf html = {0};
    struct error error;
    assert_true(markdown_to_html(markdown, &html, &error));
    if (!strstr(strbuf_text(&html), part))
        fail_msg("%s gave %s, without %s", markdown, strbuf_text(&html), part);
}

TEST(a_formula_keeps_every_character)
{
    assert_renders("$Q^*$ and $V^*$", MATH("Q^*") " and " MATH("V^*"));
    assert_renders("*so $a_1 + b_{2}$*", "<em>so " MATH("a_1 + b_{2}") "</em>");
    assert_renders("$\\{x\\} \\\\ \\$ [a](b)$", MATH("\\{x\\} \\\\ \\$ [a](b)"));
    assert_renders("$a<b>c &amp; d$", MATH("a&lt;b&gt;c &amp;amp; d"));
    assert_renders("# On $2^n$\n", "<h1>On " MATH("2^n") "</h1>");
    assert_renders("On $x$\n===\n$y$", "<h1>On " MATH("x") "</h1>\n<p>" MATH("y"));
    assert_renders("- one $a +\n  b$", MATH("a +\nb"));
    assert_renders("> $$\n> a > b\n> $$", DISPLAY("\na &gt; b\n"));
    assert_renders("$$\r\na\r\n+ b % c\r\n- d\r\n$$\r\n", DISPLAY("\na\n+ b % c\n- d\n"));
    assert_renders("$$\na\n=\nb\n$$\n", DISPLAY("\na\n=\nb\n"));
    assert_renders("| a | b |\n| - | - |\n| $\\|x\\|$ | $y$ |", "<td>" MATH("|x|") "</td>\n<td>" MATH("y"));
    assert_renders("Text $z$\n| a |\n| - |\n| $y$ |", MATH("z"));
    assert_renders("![a $x^*$ b](p.png)", "alt=\"a x^* b\"");
}

TEST(prices_and_code_stay_text)
{
    assert_renders("It is $5, or *$10*.", "It is $5, or <em>$10</em>.");
    assert_renders("$5-$10 and US$20", "$5-$10 and US$20");
    assert_renders("5$ or 6$", "5$ or 6$");
    assert_renders("$5 for $x$", "$5 for " MATH("x"));
    assert_renders("\\$x\\$", "<p>$x$</p>");
    assert_renders("`$a*$` and $5 `b$`", "<code>$a*$</code> and $5 <code>b$</code>");
    assert_renders("    echo $a*$b\n", "echo $a*$b");
    assert_renders("~~~\n$$ $a*$ $$\n~~~\n", "$$ $a*$ $$");
    assert_renders("$$a\n\nb$$", "<p>$$a</p>\n<p>b$$</p>");
    assert_renders("- $a\n- b$", "<li>$a</li>");
    assert_renders("| a | b |\n| - | - |\n| $5|6$ |", "<td>$5</td>\n<td>6$</td>");
    assert_renders("[a](http://example.org/$b$c)", "href=\"http://example.org/$b$c\"");
    assert_renders("[a]: http://example.org/$b$c\n[a]", "href=\"http://example.org/$b$c\"");
}

TEST(a_link_to_a_file_has_one_spelling)
{
    assert_renders("![](./attachments/a%20b.png?raw=1)", "src=\"attachments/a%20b.png\"");
    assert_renders("[x](<attachments/100% é.txt>)", "href=\"attachments/100%25%20%C3%A9.txt\"");
    assert_renders("[x](javascript:alert(1)) <script>", "<a href=\"\">x</a> <!-- raw HTML omitted -->");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_formula_keeps_every_character),
        cmocka_unit_test(prices_and_code_stay_text),
        cmocka_unit_test(a_link_to_a_file_has_one_spelling),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
