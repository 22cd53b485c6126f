"""Java, JavaScript and Rust, and code that was written for an older compiler."""
import json

import pytest
from submissions import Course


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


def java(course, name="Main", top="", statements=""):
    return f"""{top}
public class {name} {{
    static Object kept;
    public static void main(String[] words) throws Exception {{
        {statements}
        String save = words[words.length - 1].substring("--save=".length());
        java.nio.file.Files.writeString(java.nio.file.Path.of(save), {json.dumps(course.games)});
    }}
}}
"""


def javascript(course, statements=""):
    return (f"{statements}\nconst save = process.argv[process.argv.length - 1].split('=')[1];\n"
            f"require('fs').writeFileSync(save, {json.dumps(course.games)});\n")


def language_of(result):
    return result["language"], result["language_class"]


def test_rust(course):
    files = {"src/main.rs": "mod games;\nfn main() { let save = std::env::args().last().unwrap();\n"
                            "std::fs::write(&save[7..], games::ALL).unwrap(); }",
             "src/games.rs": f"pub const ALL: &str = {json.dumps(course.games)};", "Cargo.toml": ""}
    assert language_of(course.grade(files)) == ("rust", "native")
    assert "error[E0425]" in course.grade({"src/games.rs": ""}, "CE")["message"]


def test_java_in_packages_collects_its_garbage_within_the_limit(course):
    course.set_problem({"memory_mb": 256, "processes": 24})
    garbage = ("byte[] weights = new byte[100 << 20]; java.util.Arrays.fill(weights, Board.ONE);"
               "for (int i = 0; i < 1000; i++) kept = new byte[weights[i] << 20];")
    files = {"src/hw/Bot.java": java(course, "Bot", "package hw; import hw.game.Board;", garbage),
             "src/hw/game/Board.java": "package hw.game; public class Board { public static byte ONE = 1; }",
             "src/hw/BotTest.java": "import org.junit.Test;", "web/main.js": "window.alert(1)"}
    assert language_of(course.grade(files)) == ("java", "native")


def test_java_says_what_to_fix(course):
    assert "Bot.java:1: error" in course.grade({"Bot.java": java(course, "Bot", "oops")}, "CE")["message"]
    message = course.grade({"Train.java": java(course, "Train")}, "CE")["message"]
    assert "Bot.java and Train.java each have a main function" in message


@pytest.mark.slow
def test_javascript_collects_its_garbage_within_the_limit(course):
    course.set_problem({"memory_mb": 256, "processes": 24})
    garbage = "const kept = []; for (let i = 0; i < 100; i++) kept[i % 8] = require('./board').make();"
    files = {"bot.js": javascript(course, garbage), "board.js": "exports.make = () => Array(1e6).fill(0.5);"}
    assert language_of(course.grade(files)) == ("javascript", "native")
    assert "SyntaxError" in course.grade({"main.js": "let let"}, "CE")["message"]


STRAYS = {"main.js": "syntax error", "Main.java": "class Main { void main() {} }",
          "notes/main.rs": "fn main() {}", "web/game.js": ""}


@pytest.mark.parametrize("name, kind", [("agent.py", "python"), ("hw/main.py", "python"), ("game.c", "c")])
def test_stray_files_in_other_languages_change_nothing(course, name, kind):
    files = {name: getattr(course, kind)()}
    alone, beside = course.grade(files), course.grade(STRAYS)
    assert language_of(beside) == language_of(alone)
    assert beside["command"].endswith(alone["command"].split()[-1])


def test_submission_json_chooses_a_language_beside_python(course):
    result = course.grade({"main.js": javascript(course), "plot.py": "1 / 0"}, "RTE")
    assert any('{"language": "javascript"}' in warning for warning in result["warnings"])
    for settings in {"language": "javascript"}, {"run": "node main.js"}:
        assert language_of(course.grade({"submission.json": settings})) == ("javascript", "native")


def test_a_machines_own_definition_replaces_an_optional_language(course):
    entry = {"name": "node", "extensions": [".js"], "entry": "index.js", "run": "node"}
    file = course.folder / "languages.json"
    file.write_text(json.dumps({"format": 1, "languages": [entry]}))
    assert course.grade({"index.js": javascript(course)}, "AC", "--languages", file)["language"] == "node"


def cpp(course, top):
    return top + "\n" + course.c()


def needed_old_compiler(result):
    return any("older compiler" in warning for warning in result["warnings"])


@pytest.mark.parametrize("build", [
    {},
    {"Makefile": "bot: bot.cpp\n\t/usr/bin/g++ -std=c++11 -o bot bot.cpp\n"},
    {"CMakeLists.txt": "cmake_minimum_required(VERSION 3.10)\nproject(p CXX)\nadd_executable(bot bot.cpp)\n"},
], ids=["plain", "make", "cmake"])
def test_code_that_leaves_out_cstdint_builds(course, build):
    top = "using namespace std; uint32_t count, array;"  # names that the larger headers would take
    assert needed_old_compiler(course.grade({"bot.cpp": cpp(course, top), **build}))


def test_code_that_leaves_out_other_headers_builds(course):
    top = "uint64_t most = std::numeric_limits<int>::max(); std::array<int, 4> row{INT_MIN};"
    assert needed_old_compiler(course.grade({"bot.cpp": cpp(course, top)}))


def test_code_that_builds_gets_no_headers(course):
    assert not needed_old_compiler(course.grade({"bot.cpp": cpp(course, "typedef char uint32_t;")}))


def test_the_error_shown_is_the_students_own(course):
    result = course.grade({"bot.cpp": cpp(course, "uint32_t cells = 1;\nint x = typo;")}, "CE")
    assert "typo" in result["message"]


def test_c_that_gcc_12_only_warns_of_builds(course):
    course.grade({"bot.c": course.c("int *cell = 1; long *other = cell; getpid();")})


@pytest.mark.parametrize("call", ["", "true && "], ids=["make", "shell"])
def test_a_compiler_that_is_named_by_its_version_is_the_machines_own(course, call):
    makefile = f"all:\n\t{call}gcc-4.1 -c game.c\n\tg++-4.1 -o player game.o\n"
    [warning] = course.grade({"game.c": course.c(), "makefile": makefile})["warnings"]
    assert "GCC 4.1" in warning
    assert "game.c:1" in course.grade({"game.c": "int main() { oops }"}, "CE")["message"]
