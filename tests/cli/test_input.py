"""Tables and lists through the command line."""

import json
import subprocess
import sys

import pytest


@pytest.fixture
def model(run, tmp_path):
    (tmp_path / "nouns.csv").write_text("taşlar,taş,stones,N;PL\ntaşta,taş,on it,N;LOC\n", encoding="utf-8")
    learned = run("learn", tmp_path / "nouns.csv", "-o", tmp_path / "model", "--columns", "form,lemma,-,tags")
    assert "as form,lemma,-,tags by --columns: 2 rows; column 3 is not used" in learned.stderr
    return tmp_path / "model"


def test_columns_name_the_fields_of_standard_input(run, model):
    assert (
        run("generate", model, "--columns", "tags,lemma", stdin="N;PL\ttaş\n").stdout == "taş\tN;PL\ttaşlar\n"
    )
    found = run("analyze", model, "--columns", "-,word", "--format", "json", stdin="120\ttaşta\n")
    assert json.loads(found.stdout)["analyses"][0]["lemma"] == "taş"


@pytest.mark.parametrize(
    "table",
    [
        "isiXhosa⇥ngesiXhosa⇥N;INS⏎umZulu⇥amaZulu⇥N;PL⏎",
        "rAma⇥rAmaH⇥N;SG⏎rAma⇥rAmAH⇥N;PL⏎",
        "Kate⇥Kate's⇥N;GEN⏎Kate⇥Kates⇥N;PL⏎",
        "bil⇥bildim⇥V;1s⏎bil⇥beni-bildi⇥V;1S⏎",
        "taş⇥taşlarımızdan⇥N;ABL(PL;PSS(1,PL))⏎taş⇥taş=ta⇥N;LOC(SG)⏎",
    ],
)
def test_every_row_comes_back_as_it_was_written(run, tmp_path, table):
    table = table.replace("⇥", "\t").replace("⏎", "\n")
    (tmp_path / "table").write_text(table, encoding="utf-8")
    run("learn", tmp_path / "table", "-o", tmp_path / "model")
    generated = run("generate", tmp_path / "model", stdin=table).stdout.splitlines()
    assert [line.split("\t") for line in generated] == [
        [lemma, tags, form] for lemma, form, tags in (line.split("\t") for line in table.splitlines())
    ]


def test_an_empty_lemma_is_an_error(run, model):
    result = run("generate", model, stdin="\tN;PL\n")
    assert (result.exit_code, "<stdin>:1: the lemma is empty" in result.stderr) == (1, True)


@pytest.mark.skipif(sys.platform != "linux", reason="needs sh and /dev/full")
@pytest.mark.parametrize(
    ("redirection", "message"),
    [
        ("<&-", "input is closed"),
        ("taş 'N;PL' >&-", "output is closed"),
        ("taş 'N;PL' >/dev/full", "No space"),
    ],
)
def test_a_closed_stream_gives_a_message(model, redirection, message):
    command = ["sh", "-c", f'"$0" -m ccglab_bridge generate "$1" {redirection}', sys.executable, model]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (result.returncode, result.stderr.count("\n"), message in result.stderr) == (1, 1, True)
