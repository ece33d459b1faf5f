import json
import shutil
import subprocess
import sys

import pytest

from ccglab_bridge.files import shipped
from ccglab_bridge.formats.ccglab_files import read_grammar, read_pairs

NOUNS, PAIRS = shipped("grammars") / "turkish-nouns.ccg", shipped("grammars") / "turkish-nouns.supervision"
ENGLISH = shipped("grammars") / "english.ccg"


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.mark.parametrize(
    ("options", "estimator"),
    [([], "likelihood"), (["--alpha0", "0.5"], "ccglab"), (["--extrapolate"], "ccglab")],
)
def test_train_says_what_it_ran_and_parse_obeys_the_header(run, tmp_path, options, estimator):
    result = run("train", NOUNS, PAIRS, "-o", tmp_path / "g.ind", *options)
    assert f"{estimator} estimator" in result.stderr
    assert read_grammar(tmp_path / "g.ind").scoring.estimator == estimator
    command = "parse", tmp_path / "g.ind", "göl", "ler", "den", "--format", "json"
    (parse,) = lines(run(*command))
    assert parse["results"][0]["lf"] == "(!ABLATIVE (!PLURAL !LAKE))"
    assert sum(each["probability"] for each in parse["results"]) == pytest.approx(1)
    assert lines(run(*command, "--scoring", estimator)) == [parse]
    assert lines(run(*command, "--scoring", "ccglab" if estimator == "likelihood" else "likelihood")) != [
        parse
    ]


@pytest.mark.parametrize(
    "options",
    [
        ["--estimator", "likelihood", "--c", "1"],
        ["--alpha0", "nan"],
        ["--rules", "all"],
        ["--iterations", "-1"],
    ],
)
def test_bad_usage(run, tmp_path, options):
    assert run("train", NOUNS, PAIRS, "-o", tmp_path / "g.ccg", *options).exit_code == 2


def test_no_command_overwrites_its_input(run, tmp_path):
    grammar = shutil.copy(NOUNS, tmp_path / "g.ccg")
    (tmp_path / "link.ccg").symlink_to(grammar)
    for command in (["train", grammar, PAIRS, "-o", tmp_path / "link.ccg"], ["convert", grammar, grammar]):
        assert "is also an input" in run(*command).stderr
    assert grammar.read_bytes() == NOUNS.read_bytes()


def test_convert(run, tmp_path):
    assert run("convert", PAIRS, tmp_path / "p.sup").exit_code == 0
    assert read_pairs(tmp_path / "p.sup") == read_pairs(PAIRS)
    result = run("convert", NOUNS, tmp_path / "p.sup")
    assert (result.exit_code, "must end in .ccg" in result.stderr) == (1, True)


def test_a_batch_answers_every_line_and_goes_on_past_a_limit(run):
    stdin = '\ufeffADA sleeps\r\n\n"New York" sleeps\nada sleep\n' + "ada " * 99 + "\ncats slep\n"
    result = run("parse", ENGLISH, "--format", "json", "--category", "S", "--trees", stdin=stdin)
    first, quoted, clash, long, unknown = lines(result)
    assert (first["input"], first["derivations"], first["results"][0]["lf"]) == (
        "ADA sleeps",
        2,
        "(!sleep !ada)",
    )
    assert first["results"][0]["tree"]["children"]
    assert quoted["derivations"] == 2
    assert "clashes" in clash["reasons"][0] and [piece["text"] for piece in clash["constituents"]] == [
        "ada",
        "sleep",
    ]
    assert "limit" in long["error"] and "<stdin>:5:" in result.stderr
    assert (unknown["unknown"], unknown["results"]) == (["slep"], [])
    assert result.exit_code == 1


def test_text_shows_the_derivation_and_finds_a_quoted_word_without_its_quotes(run):
    shown = run("parse", ENGLISH, "New York", "sleeps", "--best", "1").stdout
    assert "1. S : !sleep !newyork" in shown and "---" in shown


def test_a_suffix_may_start_with_a_hyphen_but_a_misspelt_option_is_bad_usage(run, tmp_path):
    (tmp_path / "g.ccg").write_text("ev n := N : !ev; -hane s := N\\N : \\x.!place x;")
    (parse,) = lines(run("parse", tmp_path / "g.ccg", "ev", "-hane", "--format", "json"))
    assert parse["results"][0]["lf"] == "(!place !ev)"
    assert run("parse", tmp_path / "g.ccg", "ev", "--bset", "1").exit_code == 2
    assert "Usage" in run("parse", "-h").stdout


def test_latex_compiles(run, tmp_path):
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")
    stdin = "the dog that ada sees sleeps\n\\input{x} 100% a_b\nada sleep\n"
    (tmp_path / "d.tex").write_text(
        run("parse", ENGLISH, "--format", "latex", stdin=stdin).stdout, encoding="utf-8"
    )
    subprocess.run(
        ["pdflatex", "-halt-on-error", "d.tex"], cwd=tmp_path, check=True, capture_output=True, input=b""
    )
    assert (tmp_path / "d.pdf").exists()


def test_a_closed_pipe_is_quiet():
    command = [sys.executable, "-m", "ccglab_bridge", "parse", ENGLISH, "--format", "json"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.close()
        process.stdin.write(b"ada sleeps\n" * 100)
        process.stdin.close()
        assert process.stderr.read() == b""


def test_comments_and_stars_are_not_words_unless_the_grammar_has_them(run, tmp_path):
    stdin = "% a note\n* ada sleeps\n*ada sleeps % why not?\n"
    assert [
        each["derivations"] for each in lines(run("parse", ENGLISH, "--format", "json", stdin=stdin))
    ] == [2, 2]
    (tmp_path / "g.ccg").write_text('"*" op := N/N : !times; a n := N : !a;')
    assert "!times !a" in run("parse", tmp_path / "g.ccg", stdin="* a").stdout


def test_every_derivation_and_the_chart(run):
    words = "cats see the dog with the telescope".split()  # noqa: SIM905
    [parse] = lines(run("parse", ENGLISH, *words, "--derivations", "all", "--chart", "--format", "json"))
    assert len(set(map(json.dumps, parse["trees"]))) == len(parse["trees"]) == parse["derivations"] > 3
    assert (
        sum(row["derivations"] for row in parse["chart"] if row["end"] - row["start"] == 7)
        == parse["derivations"]
    )
    assert {row["used"] for row in parse["chart"]} == {True, False}
    text = run("parse", ENGLISH, *words, "--derivations", 2, "--chart", "--no-lf").stdout
    assert (text.count("Derivation "), "!" in text, "Chart" in text) == (2, False, True)


def test_derivations_come_heaviest_first_and_only_as_they_are_asked_for(run, tmp_path):
    suffixes = "".join(f"s x := N\\N : \\x.!f{n} x; % weight={n}\n" for n in range(10))
    (tmp_path / "g.ccg").write_text("a n := N : !a;\n" + suffixes)
    [parse] = lines(
        run("parse", tmp_path / "g.ccg", "a", *"s" * 15, "--best", 1, "--derivations", 2, "--format", "json")
    )
    assert parse["derivations"] == 10**15
    assert [tree["lf"].count("!f9") for tree in parse["trees"]] == [15, 14]


def test_text_shows_only_figures_that_fall_with_the_rank(run, tmp_path):
    (tmp_path / "g.ccg").write_text("a n := N : !x; % weight=4\n" + "a n := N : !y; % weight=2.5\n" * 2)
    shown = run("parse", tmp_path / "g.ccg", "a").stdout
    assert "probability" not in shown and shown.index("score 5") < shown.index("score 4")
    assert "probability 0.69" in run("parse", tmp_path / "g.ccg", "a", "--scoring", "likelihood").stdout


def test_a_long_derivation_in_latex_is_not_scaled_down(run, tmp_path):
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")
    sentence = "yaşlı kadının gördüğü küçük kuşları seven adam kıza koyunu verdi ve güldü"
    grammar = shipped("grammars") / "turkish-clauses.ccg"
    latex = run("parse", grammar, sentence, "--derivations", 1, "--chart", "--format", "latex").stdout
    assert r"{\backslash\backslash}\textit{N}" in latex
    # With scaling switched off, whatever is too large for the page is reported as overfull.
    unscaled = latex.replace(r"\begin{document}", r"\begin{document}\renewcommand{\resizebox}[3]{\mbox{#3}}")
    (tmp_path / "d.tex").write_text(unscaled, encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "d.tex"]
    assert (
        b"Overfull"
        not in subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, input=b"").stdout
    )
