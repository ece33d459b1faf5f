import csv
import json
import shutil

import pytest

from ccglab_bridge.views.terminal import text_width
from tests.small_run import MARKUP, lexicon

GRAMMAR = r"""
ev n := N : !ev;
Şu n := N[case=nom,num=sg] : !şu;
-lar aff := N\N : \x.!plu x;  % weight=3.0
-ler aff := N\N : \x.!plu x;  % weight=4.0
-ler aff := N/^N : \x.!plu x;  % weight=-2.0
-leri aff := N\N : \x.!acc (!plu x);  % weight=2.0
(bare) N : x --> NP : \x.x;
"""


@pytest.fixture
def grammar(tmp_path):
    path = tmp_path / "g.ccg"
    path.write_text(GRAMMAR, "utf-8")
    return path


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_json_has_one_line_for_each_entry_in_file_order(run, grammar):
    entries = lines(run("inspect", grammar, "--format", "json"))
    assert [entry["key"] for entry in entries] == [1, 2, 3, 4, 5, 6]
    promised = {"key": 3, "form": "-lar", "category": "N\\N", "lf": "(\\x1.(!plu x1))", "weight": 3.0}
    assert promised.items() <= entries[2].items()


@pytest.mark.parametrize(
    ("options", "keys"),
    [
        (["--form", "ler"], [4, 5]),
        (["--form", "-LER"], [4, 5]),
        (["--form", "LERİ"], [6]),
        (["--form", "s\u0327u"], [2]),
        (["--form", "l?r", "--form", "ev"], [1, 3, 4, 5]),
        (["--function", "!ACC"], [6]),
        (["--category", "n/n"], [5]),
        (["--category", "N/*N"], []),
        (["--category", "N"], [1, 2]),
        (["--category", "N[num=sg]"], [2]),
        (["--function", "plu", "--min-weight", 0, "--max-weight", 3], [3, 6]),
        (["--max-weight", 0], [5]),
        (["--limit", 2], [4, 3]),
    ],
)
def test_filters(run, grammar, options, keys):
    assert [entry["key"] for entry in lines(run("inspect", grammar, *options, "--format", "json"))] == keys


def test_the_summary_counts_entries_and_lists_unary_rules(run, grammar):
    text = " ".join(run("inspect", grammar).stdout.split())
    assert "6 entries for 5 forms" in text
    assert text.index("-ler") < text.index("-lar") < text.index("(bare) N -->")


def test_allomorphs_stand_once_under_each_function_heaviest_first(run, grammar):
    groups = lines(run("inspect", grammar, "--allomorphs", "--format", "json"))
    assert {group["function"]: [e["key"] for e in group["allomorphs"]] for group in groups} == {
        "plu": [4, 3],
        "plu+acc": [6],
    }


def test_long_feature_lists_are_hidden_until_asked_for(run, grammar, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    features = ",".join(f"feature{number}=value" for number in range(9))
    grammar.write_text("".join(f"ev n := N[{features},last={last}] : !ev;\n" for last in "ab"))
    assert run("inspect", grammar, "--form", "ev").stdout.split("\n")[3].split()[2:] == [
        "N[…]",
        "!ev",
        "1.000",
        "2",
    ]
    whole = run("inspect", grammar, "--form", "ev", "--features").stdout
    assert "last=b" in whole
    assert max(map(text_width, whole.splitlines())) <= 80


def test_a_model_shows_its_grammar(run, tmp_path):
    table = tmp_path / "words.tsv"
    rows = [
        f"{root}\t{root}{end}\tN;{tag}\n"
        for root in ("ev", "el", "göl")
        for end, tag in [("ler", "PL"), ("", "SG")]
    ]
    table.write_text("".join(rows), "utf-8")
    run("learn", table, "-o", tmp_path / "model")
    assert "lattice model" in " ".join(run("inspect", tmp_path / "model").stdout.split())
    assert lines(run("inspect", tmp_path / "model", "--form", "ler", "--format", "json"))


def test_a_training_words_story(run, small_run):
    (story,) = lines(run("inspect", small_run, "--word", "IRMAKLAR", "--format", "json"))
    assert [(split["kept"], split["reason"]) for split in story["splits"]] == [
        (False, "no vector"),
        (True, ""),
    ]
    assert {(entry["form"], entry["lf"]) for entry in story["entries"]} == {
        ("ırmak", "!ırmak"),
        ("-lar", "(\\x1.(!plu x1))"),
    }
    assert story["meanings"][0]["lf"] == story["lf"] == "(!plu !ırmak)"


def test_a_test_words_story_says_what_went_wrong(run, small_run):
    text = " ".join(run("inspect", small_run, "--word", "=1+1ler").stdout.split())
    assert "Wrong: category mismatch; the right meaning ranks number 2" in text
    assert "=1+1-ler 0.61 0.610 chosen" in text


def test_the_words_that_moved_an_entry_account_for_its_whole_change(run, small_run):
    for entry in lexicon().entries:
        (story,) = lines(run("inspect", small_run, "--entry", entry.key, "--format", "json"))
        assert entry.weight + sum(word["change"] for word in story["words"]) == pytest.approx(
            story["weight"], abs=1e-5
        )


def test_a_wrong_function_is_lowered_by_the_words_that_contradict_it(run, small_run):
    options = ("--form", "ler", "--function", "loc", "--category", "N\\N", "--format", "json")
    (entry,) = lines(run("inspect", small_run, *options))
    lowered = run("inspect", small_run, "--entry", entry["key"]).stdout.split("Lowered by")[1].split()
    assert {"evler", "göller"} <= set(lowered)


def test_a_learner_may_record_its_own_changes(run, small_run, tmp_path):
    folder = shutil.copytree(small_run, tmp_path / "run")
    (folder / "train.supervision").unlink()
    word = {"word": "evler", "lf": "!plu !ev", "functions": ["plu"], "changes": {"1": 0.25}}
    (folder / "train.jsonl").write_text(f"{json.dumps(word)}\n" * 2)
    (story,) = lines(run("inspect", folder, "--entry", 1, "--format", "json"))
    assert story["words"] == [{"word": "evler", "lf": "(!plu !ev)", "change": 0.5}]


def test_check_names_each_fault_and_sets_the_exit_status(run, grammar, tmp_path):
    assert run("inspect", grammar, "--check").exit_code == 0
    grammar.write_text(GRAMMAR + "ev x := n : !EV;\n-di aff := V\\V : \\x.!past x;\n", "utf-8")
    pairs = tmp_path / "pairs.sup"
    pairs.write_text('(((ev -ler) ("PLU" "EV"))\n((ev -ler) ("Plu" "EV")))')
    result = run("inspect", "--check", grammar, pairs, "--format", "json")
    duplicate, unusable, unreachable = lines(result)
    assert result.exit_code == 1
    assert (duplicate["kind"], duplicate["reason"]) == ("duplicate", "repeats entry 1")
    assert (unusable["form"], unusable["reason"]) == ("-di", "nothing yields V")
    assert "Plu" in unreachable["reason"]
    assert "3 faults found" in run("inspect", "--check", grammar, pairs).stdout


def test_markup_stays_text_in_csv_and_latex(run, small_run):
    forms = [row[1] for row in csv.reader(run("inspect", small_run, "--format", "csv").stdout.splitlines())]
    assert {MARKUP[0], "'=1+1", MARKUP[2]} <= set(forms)
    latex = run("inspect", small_run, "--category", "N", "--format", "latex").stdout
    assert r"50\%\_a\textbackslash{}b" in latex


@pytest.mark.parametrize(
    "options", [[], ["--allomorphs"], ["--form", "l*"], ["--word", "evlerde"], ["--entry", 9], ["--check"]]
)
def test_every_view_fits_80_columns_and_has_every_format(run, small_run, options, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    assert 0 < max(map(text_width, run("inspect", small_run, *options).stdout.splitlines())) <= 80
    assert "," in run("inspect", small_run, *options, "--format", "csv").stdout
    assert "\\end{tabular}" in run("inspect", small_run, *options, "--format", "latex").stdout


def test_mistakes_are_explained(run, grammar, small_run, tmp_path):
    for arguments, status, message in [
        ([tmp_path / "absent"], 1, "no such grammar, model or run"),
        ([tmp_path], 1, "neither a model"),
        ([grammar, "--word", "evler"], 1, "only a run"),
        ([small_run, "--word", "evlar"], 1, "the nearest are evler"),
        ([small_run, "--word", "Elden"], 1, "dropped from the word tables: not in the corpus"),
        ([small_run, "--entry", 999], 1, "no entry has the key 999"),
        ([grammar, "--category", "N\\"], 2, "expected a category"),
        ([grammar, "--min-weight", "nan"], 2, "not a number"),
        ([grammar, "--check", "--form", "ev"], 2, "stand alone"),
    ]:
        result = run("inspect", *arguments)
        assert (result.exit_code, message in result.stderr) == (status, True), result.stderr
