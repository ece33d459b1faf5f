import json
import shutil
import subprocess
from dataclasses import replace
from html.parser import HTMLParser
from itertools import cycle
from pathlib import Path

import conllu
import pytest

import ccglab_bridge as bridge
from ccglab_bridge.learners.context.model import ContextModel
from ccglab_bridge.learners.lattice.model import LatticeModel
from tests import toy_texts as toy

NEW = [toy.clause("fil", "sev", owned, plural=True) for owned in (True, False)]
AWKWARD = "Biz <b>evi</b> & {100%} \\bye a|b #_$~^ sevdi."


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("texts")
    texts = {
        "treebank": toy.conllu(toy.clauses()),
        "cut": toy.toolbox(toy.clauses(), True),
        "uncut": toy.toolbox(toy.clauses(), False),
    }
    for name, text in texts.items():
        (folder / f"{name}.txt").write_text(text, encoding="utf-8")
        bridge.save_model(bridge.learn_text(bridge.read_sentences(folder / f"{name}.txt")), folder / name)
    return folder


def test_the_sentence_decides_between_the_readings_of_a_new_word(models, run):
    result = run(
        "annotate", models / "treebank", "--format", "conllu", stdin="Onun filleri sevdi. Biz filleri sevdi."
    )
    owned, seen = conllu.parse(result.stdout)
    assert owned.metadata == {"sent_id": "1", "text": "Onun filleri sevdi."}
    assert (owned[1]["lemma"], owned[1]["feats"]) == (
        "fil",
        {"Case": "Nom", "Number": "Plur", "Person[psor]": "3"},
    )
    assert (seen[1]["lemma"], seen[1]["feats"]) == ("fil", {"Case": "Acc", "Number": "Plur"})
    assert (seen[2]["misc"]["SpaceAfter"], seen[2]["misc"]["MSeg"], seen[2]["misc"]["MGloss"]) == (
        "No",
        "sev-di",
        "sev-PST",
    )


def test_only_a_new_word_that_is_like_no_other_is_searched_for(models, monkeypatch):
    asked, readings = [], LatticeModel.readings
    monkeypatch.setattr(LatticeModel, "readings", lambda *given: asked.append(given[1]) or readings(*given))
    [sentence] = bridge.annotate(
        bridge.load_model(models / "treebank"), "Biz evleri filleri kedileri kedileri sevdi."
    )
    assert asked == ["kedileri"]
    assert [sentence.words[at].reading.morphemes for at in (2, 5)] == ["fil-leri", "sev-di"]
    assert sentence.words[0].reading.lemma == "biz"


def test_conllu_keeps_all_but_the_columns_that_it_gains(models, run):
    given = (
        toy.conllu(NEW)
        .replace("1\tbiz", "1-2\tbizfilleri" + "\t_" * 8 + "\n1\tbiz")
        .replace("4\t.", "3.1\tx" + "\t_" * 8 + "\n4\t.")
    )
    covered = given.replace("\tfil\tNOUN", "\t_\t_").replace("Tense=Past", "_")
    written = run("annotate", models / "treebank", stdin=covered).stdout
    assert [line.split("\t")[:9] for line in written.split("\n")] == [
        line.split("\t")[:9] for line in given.split("\n")
    ]
    assert run("annotate", models / "treebank", stdin=written).stdout == written


@pytest.mark.parametrize(("model", "segmented"), [("uncut", False), ("cut", False), ("cut", True)])
def test_a_new_word_is_glossed_from_its_morphs_and_its_sentence(model, segmented, models, run):
    covered = "".join(
        line for line in toy.toolbox(NEW, segmented).splitlines(True) if not line.startswith("\\g")
    )
    lines = run("annotate", models / model, stdin=covered).stdout.splitlines(True)
    assert "".join(line for line in lines if not line.startswith("\\check")) == toy.toolbox(NEW, True)


@pytest.mark.parametrize("model", ["cut", "treebank"])
def test_given_morphemes_are_obeyed_and_unknown_ones_are_marked(model, models, run):
    written = run(
        "annotate", models / model, stdin="\\t biz evleri sevdi.\n\\m biz e-v=ler-i sev-di\n\\l We did."
    ).stdout
    fields = dict(line.split(" ", 1) for line in written.split("\n") if line)
    assert (fields["\\t"], fields["\\m"], fields["\\l"]) == (
        "biz evleri sevdi.",
        "biz e-v=ler-i sev-di",
        "We did.",
    )
    assert "".join(mark for mark in fields["\\g"] if mark in "-= ") == " -=- -"
    assert fields["\\check"] == "evleri (2)"


def test_a_model_of_a_table_annotates_word_by_word(run, tmp_path):
    rows = [
        bridge.Row(noun, tags, noun + end)
        for noun in toy.NOUNS
        for tags, end in (("N;SG", ""), ("N;PL", "ler"))
    ]
    bridge.save_model(bridge.learn(rows), tmp_path / "model")
    words = json.loads(run("annotate", tmp_path / "model", "--format", "json", stdin="Evler, 12").stdout)[
        "words"
    ]
    assert [(word["upos"], word["feats"], word["gloss"]) for word in words] == [
        ("NOUN", "Number=Plur", "ev-PL"),
        ("PUNCT", "_", ","),
        ("NUM", "_", "12"),
    ]


def test_a_treebank_without_lemmas_still_teaches_tags(tmp_path):
    clauses = [[(*word[:2], "_", *word[3:]) for word in clause] for clause in toy.clauses(30)]
    (tmp_path / "tags.conllu").write_text(toy.conllu(clauses), encoding="utf-8")
    model = bridge.learn_text(bridge.read_sentences(tmp_path / "tags.conllu"))
    [sentence] = bridge.annotate(model, "biz evi sevdi.")
    assert sentence.words[1].reading[:2] == ("evi", "NOUN|Case=Acc|Number=Sing")


def test_a_long_text_is_read_as_its_sentences_are_alone(models, monkeypatch):
    monkeypatch.setattr("ccglab_bridge.learners.context.annotation._WORDS_AT_ONCE", 6)
    monkeypatch.setattr("ccglab_bridge.learners.context.tagged.reader._REMEMBERED", 3)
    lines = [f"Onun {stem}leri sevdi." for stem in ("kedi", "ev", "fil", "keçi", "dil", "kedi", "ev")]
    together = bridge.annotate(bridge.load_model(models / "treebank"), "\n".join(lines))
    model = bridge.load_model(models / "treebank")
    alone = [sentence for line in lines for sentence in bridge.annotate(model, line)]
    assert [each.words[1].reading for each in together] == [each.words[1].reading for each in alone]


def test_a_sign_that_is_read_out_has_a_gloss_of_its_own(models):
    sentences = bridge.annotate(bridge.load_model(models / "treebank"), "%20, sevdi")
    assert "".join(bridge.format_sentences(sentences)).split("\n")[1].split() == ["%", "20", "sev-di"]


def test_terminal_glosses_stay_under_their_words(models):
    sentences = bridge.annotate(bridge.load_model(models / "cut"), "onun evi sevdi.")
    shown = "".join(bridge.format_sentences(sentences, width=20))
    assert shown == "onun  evi\nonun  ev-i\nhis   house-POSS\n\nsevdi.\nsev-di\nlove-PST\n\n"


def test_text_stays_text_in_html(models, run):
    parser, tags, texts = HTMLParser(), set(), []
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.add(tag), texts.append
    parser.feed(run("annotate", models / "cut", "--format", "html", stdin=f"\\t {AWKWARD}\n\\l <i>").stdout)
    assert {"b", "i"}.isdisjoint(tags)
    assert set(AWKWARD.split()) <= set(texts)


@pytest.mark.parametrize("package", ["gb4e", "absent"])
def test_latex_compiles_with_gb4e_and_without(package, models, run, tmp_path):
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")
    document = run(
        "annotate", models / "cut", "--format", "latex", stdin=f"\\t {AWKWARD}\n\\l [100%]\n\\t ."
    ).stdout
    (tmp_path / "text.tex").write_text(document.replace("gb4e", package), encoding="utf-8")
    done = subprocess.run(
        ["pdflatex", "-interaction=batchmode", "-halt-on-error", "text.tex"],
        cwd=tmp_path,
        capture_output=True,
    )
    assert done.returncode == 0, (tmp_path / "text.log").read_text(errors="replace")[-1000:]


def test_an_endless_text_is_annotated_as_it_comes(models):
    endless = cycle(bridge.read_sentences(models / "treebank.txt"))
    assert (
        next(bridge.annotate(bridge.load_model(models / "treebank"), endless)).words[2].reading.tags
        == "VERB|Tense=Past"
    )


def test_learning_by_command_gives_the_same_files(models, run, tmp_path):
    assert run("learn", models / "uncut.txt", "-o", tmp_path / "model").exit_code == 0
    for name in ("context.json", "context.npz"):
        assert (tmp_path / "model" / name).read_bytes() == (models / "uncut" / name).read_bytes()


def test_a_treebank_is_scored_on_universal_features_beside_looking_up(models, run, tmp_path):
    gold = toy.conllu(NEW).replace("Person[psor]=3", "Person[psor]=1").replace("\tbiz\tPRON", "\tben\tPRON")
    (tmp_path / "gold.conllu").write_text(gold, encoding="utf-8")
    scores = json.loads(
        run("evaluate", models / "treebank", tmp_path / "gold.conllu", "--format", "json").stdout
    )["sentences"]
    assert scores["all words"] == {
        "words": 8,
        "accuracy": {"lemma": 87.5, "features": 100, "part of speech": 100, "all": 75},
    }
    assert scores["look-up baseline"]["accuracy"]["features"] == 75
    assert (scores["unseen forms"]["words"], scores["without punctuation"]["words"]) == (2, 6)


def test_glosses_are_scored_by_their_place(models, run, tmp_path):
    (tmp_path / "gold.txt").write_text("\\t biz evi sevdi .\n\\g we house love-PST .\n", encoding="utf-8")
    assert "all words 4 75.00 40.00" in " ".join(
        run("evaluate", models / "uncut", tmp_path / "gold.txt").stdout.split()
    )


def test_what_cannot_be_learned_or_scored_is_refused(models, run, tmp_path):
    (tmp_path / "bare.txt").write_text("\\t biz evi sevdi\n\\g\n", encoding="utf-8")
    (tmp_path / "red.txt").write_text("\\t biz\n\x1b[31m\\g we\n", encoding="utf-8")
    (tmp_path / "red.conllu").write_text("\x1b[31m# text = biz\n", encoding="utf-8")
    for arguments, message in [
        (("annotate", models / "cut", tmp_path / "red.conllu"), "red.conllu:1: holds the control character"),
        (("annotate", models / "cut", tmp_path / "red.txt"), "red.txt:2: holds the control character"),
        (("learn", tmp_path / "bare.txt", "-o", tmp_path / "model"), "bare.txt: no word has tags or a gloss"),
        (
            ("learn", models / "cut.txt", "-o", tmp_path / "model", "--method", "syllable"),
            "lattice method alone",
        ),
        (("evaluate", models / "cut", tmp_path / "bare.txt"), "bare.txt: no word has tags or a gloss"),
        (("evaluate", models / "cut", models / "treebank.txt"), "score it on glossed text"),
        (("annotate", models / "cut", tmp_path / "absent.txt"), "absent.txt: cannot read"),
    ]:
        result = run(*arguments)
        assert (result.exit_code, message in result.stderr) == (1, True), result.stderr


@pytest.mark.parametrize(("kind", "gloss"), [("treebank", "POSS.3"), ("cut", "house-POSS")])
@pytest.mark.parametrize("sample", ["context-format-2", "context-version-2", "context-version-3"])
def test_a_saved_context_model_still_reads(sample, kind, gloss, models):
    saved = Path(__file__).parents[1] / "saved" / sample / kind
    words = bridge.load_model(models / kind)
    model = replace(words, context=lambda: ContextModel.load(saved, words))
    owned, seen = (each.words[1].reading for each in bridge.annotate(model, "Onun evi sevdi. Biz evi sevdi."))
    assert (gloss in owned.gloss, seen.gloss.endswith("ACC")) == (True, True)


def test_a_later_context_model_is_refused(models):
    with pytest.raises(bridge.InputError, match="upgrade"):
        ContextModel.from_bytes(b'{"version": 4}', b"", bridge.load_model(models / "cut"))
