import json
import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from ccglab_bridge.ccg.grammar import Scoring
from ccglab_bridge.ccg.parser import Parser
from ccglab_bridge.data.corpus.vectors import Vectors, write_vectors
from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.schemes import read_scheme
from ccglab_bridge.data.tables import write_table
from ccglab_bridge.engines.protocol import Settings
from ccglab_bridge.engines.python.engine import PythonEngine
from ccglab_bridge.errors import InputError
from ccglab_bridge.experiments.ustun.predict import answer_by_grammar
from ccglab_bridge.formats.ccglab_files import read_grammar, read_pairs
from ccglab_bridge.formats.notation import lf_text
from ccglab_bridge.formats.source import grammar_from_source
from ccglab_bridge.learners.learn import learn
from ccglab_bridge.learners.morphogenlex import learn as morphogenlex, quota
from ccglab_bridge.learners.morphogenlex.choose import SplitSelector, chains_of
from ccglab_bridge.learners.morphogenlex.counts import likeliest_splits
from ccglab_bridge.learners.morphogenlex.genlex import (
    generate_lexicon,
    in_training_order,
    supervision,
    tokens,
)
from ccglab_bridge.learners.morphogenlex.parsable import SuffixAutomaton
from ccglab_bridge.learners.morphogenlex.segment import Segmenter, all_splits
from ccglab_bridge.learners.store import load_model, save_model

SCHEME = read_scheme()
CARS = SCHEME.word(Row("araba", "N;PL;PSS1S;GEN", "arabalarımın"))
LIST_5_5 = [
    ("araba", *suffixes.split("-"))
    for suffixes in ("lar-ı-mın", "lar-ım-ın", "lar-ımı-n", "ları-m-ın", "ları-mı-n", "larım-ı-n")
]


def at_angles(**degrees):
    radians = np.radians(list(degrees.values()))
    return Vectors(list(degrees), np.column_stack([np.cos(radians), np.sin(radians)]).astype(np.float32))


def test_the_thesis_15_splits_of_which_6_pass():
    assert len(set(all_splits(CARS, 3))) == 15
    vectors = at_angles(
        araba=0, arabal=170, arabalar=10, arabaları=20, arabalarım=30, arabalarımı=40, arabalarımın=50
    )
    splits = Segmenter(vectors).splits(CARS)
    assert [split.segments for split in splits if split.kept] == LIST_5_5
    assert splits[1].reason == "cosine of araba and arabal is below the threshold"
    assert (splits[5].reason, splits[5].cosines[0]) == ("no vector for arabala", None)


def test_a_cosine_at_the_threshold_passes():
    word, vectors = SCHEME.word(Row("ev", "N;LOC", "evde")), at_angles(ev=0, evde=60)
    assert [Segmenter(vectors, least).splits(word)[0].kept for least in (0.5, 0.51)] == [True, False]


def test_the_thesis_table_5_1_has_one_root_and_66_entries():
    root, *suffixes = generate_lexicon([(CARS, segments) for segments in LIST_5_5]).entries
    assert (root.form.text, str(root.category), lf_text(root.lf)) == ("araba", "N", "!araba")
    assert len({replace(entry, key=0) for entry in suffixes}) == len(suffixes) == 66
    assert {str(entry.category) for entry in suffixes} == {"N/N", "N\\N"}
    assert {entry.weight for entry in suffixes} == {1.0}


def test_the_thesis_appendix_a_scores_66_1909():
    word = SCHEME.word(Row("gelmek", "V;FUT;PST;3;PL", "geleceklerdi"))
    segments = ("gel", "ecek", "ler", "di")
    lexicon = generate_lexicon([(word, segments)])
    trained = {
        ("-ecek", "V\\V", "\\x.!future x"): 6.60565,
        ("-ler", "V\\V", "\\x.!agreement3p x"): 4.49914,
        ("-di", "V\\V", "\\x.!past x"): 6.59057,
    }
    weights = {
        e.key: trained.get((e.form.text, str(e.category), lf_text(e.lf)), 1.0) for e in lexicon.entries
    }
    best = Parser(lexicon.reweighted(weights, Scoring("ccglab", "3.4"))).parse(tokens(segments)).meanings[0]
    assert best.lf == word.lf
    assert best.derivation_score == pytest.approx(66.1909, abs=1e-4)


def test_a_root_is_not_taken_for_a_suffix_and_row_order_changes_nothing():
    house, say = SCHEME.word(Row("ev", "N;LOC", "evde")), SCHEME.word(Row("demek", "V;PST", "dedi"))
    segmented = [(house, ("ev", "de")), (say, ("de", "di"))]
    lexicon = generate_lexicon(segmented)
    assert [entry.form.text for entry in lexicon.entries] == ["ev", "de", "-de", "-de", "-di", "-di"]
    assert lexicon == generate_lexicon(segmented[::-1])


def test_pairs_with_fewer_suffixes_train_first():
    short = (SCHEME.word(Row("ev", "N;LOC", "evde")), ("ev", "de"))
    pairs = [(CARS, LIST_5_5[0]), short, (CARS, LIST_5_5[1])]
    assert in_training_order(pairs) == [short, pairs[0], pairs[2]]
    assert in_training_order(pairs, "table") == pairs


@pytest.mark.parametrize(
    ("candidates", "chosen"),
    [("all", "ev-le-r-de"), ("lexicon", "ev-le-rde"), ("seen", "ev-ler-de"), ("counted", "ev-ler-de")],
)
def test_equation_6_1_takes_the_best_mean_among_the_candidates(candidates, chosen):
    word = SCHEME.word(Row("ev", "N;PL;LOC", "evlerde"))
    chains = chains_of((word, ("x", *each.split())) for each in ("ler de", "le", "rde", "a b c"))
    chooser = SplitSelector(Segmenter(at_angles(ev=0, evle=30, evler=50, evlerde=60)), chains, candidates)
    splits = chooser.splits(word)
    assert ["-".join(split.segments) for split in splits if split.kept] == [chosen]
    assert {split.segments: split.mean for split in splits}["ev", "le", "rde"] == pytest.approx(0.866025)


ENDINGS = {"N;PL;NOM": "ler", "N;SG;LOC": "de", "N;PL;LOC": "lerde", "N;SG;ABL": "den", "N;PL;ABL": "lerden"}
ROWS = [Row(root, tags, root + ending) for root in ("ev", "el", "göl") for tags, ending in ENDINGS.items()]


@pytest.fixture
def files(tmp_path):
    words = [root + ending for root in ("ev", "el", "göl", "köy") for ending in ("", *ENDINGS.values())]
    write_vectors(at_angles(**{word: 5 * len(word) for word in words}), tmp_path / "words.vec")
    write_table(ROWS, tmp_path / "table.tsv")
    return tmp_path / "table.tsv", tmp_path / "words.vec"


def test_the_model_does_not_depend_on_the_hash_seed(tmp_path, files):
    command = [sys.executable, "-m", "ccglab_bridge", "learn", files[0], "--method", "morphogenlex"]
    for seed in "12":
        options = ["--vectors", files[1], "-o", tmp_path / seed]
        subprocess.run([*command, *options], env=os.environ | {"PYTHONHASHSEED": seed}, check=True)
    # The manifest holds a checksum of every file.
    assert (tmp_path / "1/model.json").read_text() == (tmp_path / "2/model.json").read_text()


def test_a_saved_model_analyses_derives_and_generates(tmp_path, files):
    save_model(learn(ROWS, "morphogenlex", vectors=files[1]), tmp_path / "model")
    files[1].unlink()
    model = load_model(tmp_path / "model")
    best = model.analyze("KÖYLERDE", "köy")[0]
    assert (best.lemma, best.segments, best.tags) == ("köy", ("köy", "ler", "de"), "N;PL;LOC")
    assert [leaf.form.text for leaf in model.derive(best).leaves()] == ["köy", "-ler", "-de"]
    assert model.analyze("dilden", "dil", ["dil", "den"])[0].tags == "N;SG;ABL"
    assert lf_text(model.analyze("köy", "köy")[0].lf) == "!köy"
    assert model.generate("köy", "N;PL;ABL")[0].form == "köylerden"
    assert model.analyze("köyüm", "köy") == []
    assert "no vector for köyüm" in model.explain("köyüm", "köy")
    with pytest.raises(InputError, match="needs the lemma"):
        model.analyze("köylerde")


def test_segment_then_genlex_give_files_that_train(run, tmp_path, files):
    table, vectors = files
    printed = run("segment", table, "--vectors", vectors).stdout
    assert "evlerden\tev-ler-den ev-lerde-n\n" in printed
    run("segment", table, "--vectors", vectors, "-o", tmp_path / "cut.tsv")
    assert "ev\tevlerden\tN;PL;ABL\tev|lerde|n\n" in (tmp_path / "cut.tsv").read_text(encoding="utf-8")
    write_table([Row("köy", "N;PL;LOC", "köylerde")], tmp_path / "new.tsv")
    new = run(
        "segment",
        tmp_path / "new.tsv",
        "--vectors",
        vectors,
        "--like",
        tmp_path / "cut.tsv",
        "--format",
        "json",
    )
    assert json.loads(new.stdout)["splits"][0]["segments"] == ["köy", "ler", "de"]
    run("genlex", tmp_path / "cut.tsv", "--roots", tmp_path / "new.tsv", "-o", tmp_path / "tr")
    assert read_grammar(tmp_path / "tr.ccg").items == read_grammar(tmp_path / "tr.ind").items
    assert read_pairs(tmp_path / "tr.supervision") == read_pairs(tmp_path / "tr.sup")
    assert "% -ler on N, in 9 pairs" in (tmp_path / "tr.ccg").read_text(encoding="utf-8")
    run("train", tmp_path / "tr.ccg", tmp_path / "tr.sup", "-o", tmp_path / "trained.ccg")
    parsed = run("parse", tmp_path / "trained.ccg", "--format", "json", stdin="köy -ler -de\n")
    assert json.loads(parsed.stdout)["results"][0]["lf"] == "(!locative (!plural !köy))"


def test_the_commands_say_what_is_missing(run, tmp_path, files):
    table, vectors = files
    assert "`ccglab-bridge segment` adds them" in run("genlex", table, "-o", tmp_path / "tr").stderr
    assert "also an input" in run("segment", table, "--vectors", vectors, "-o", table).stderr
    with pytest.raises(InputError, match="lower threshold"):
        learn(ROWS, "morphogenlex", vectors=vectors, threshold=1.0)
    with pytest.raises(InputError, match="scheme of their own"):
        learn([Row("talo", "N;IN+ESS;SG", "talossa")], "morphogenlex", vectors=vectors)


def cut(written, tags):
    segments = tuple(written.split("-"))
    return SCHEME.word(Row(segments[0], tags, "".join(segments))), segments


def test_ordered_templates_allow_only_the_orders_of_training():
    segmented = [cut("ev-i-ni", "N;PSS3S;ACC"), cut("ev-i", "N;ACC")]
    for templates, meanings in (("thesis", 4), ("ordered", 1)):
        parser = Parser(generate_lexicon(segmented, templates=templates))
        found = {each.lf for each in parser.parse(tokens(segmented[0][1]), best=None).meanings}
        assert segmented[0][0].lf in found
        assert len(found) == meanings


def test_the_table_alone_finds_the_shared_suffixes():
    words = [SCHEME.word(row) for row in ROWS]
    best = {word.form: "-".join(splits[0]) for word, splits in likeliest_splits(words).items()}
    assert (best["evlerde"], best["göllerden"]) == ("ev-ler-de", "göl-ler-den")


@pytest.mark.parametrize(("their", "plural", "chosen"), [(4, 1, "köy-leri"), (1, 4, "köy-ler-i")])
def test_rival_splits_teach_the_grammar_the_commoner_one(their, plural, chosen):
    roots = iter(["ev", "el", "göl", "dil", "yer"])
    segmented = [cut(f"{next(roots)}-leri", "N;PSS3P") for _ in range(their)]
    segmented += [cut(f"{next(roots)}-ler-i", "N;PL;ACC") for _ in range(plural)]
    word = cut("köy-leri", "N;PSS3P")[0]
    lexicon = generate_lexicon(segmented, [word], "ordered")
    automaton = SuffixAutomaton(lexicon, "ordered", 2)
    pairs = supervision(automaton.with_rivals(segmented))
    assert len(pairs) == 10
    grammar = PythonEngine().train(lexicon, pairs, Settings(Scoring("ccglab", "3.4"), c=0))
    assert "-".join(answer_by_grammar([word], automaton, grammar, PythonEngine())[0].segments) == chosen


def test_a_model_does_not_grow_with_the_file_of_vectors(tmp_path, monkeypatch):
    monkeypatch.setattr(quota, "_OTHER_WORDS", 50)
    monkeypatch.setattr(quota, "_OTHER_NUMBERS", 40)
    sizes = set()
    for others in (100, 1000):
        words = [f"w{number}" for number in range(others)] + ["ev", "el", "göl"] + [row.form for row in ROWS]
        write_vectors(at_angles(**dict.fromkeys(words, 0)), tmp_path / "big.vec")
        save_model(learn(ROWS[:-1], "morphogenlex", vectors=tmp_path / "big.vec"), tmp_path / str(others))
        sizes.add(int((tmp_path / str(others) / "vectors.bin").read_bytes().split()[0]))
    assert sizes == {20 + 3 + len(ROWS[:-1])}
    assert load_model(tmp_path / "1000").analyze("köyde", "köy")[0].tags == "N;SG;LOC"
    assert load_model(tmp_path / "1000").generate("göl", "N;PL;ABL")[0].form == "göllerden"


def test_only_rows_that_give_a_pair_are_counted(files):
    rows = [*ROWS, Row("ev", "N;SG;NOM", "ev"), Row("dil", "N;PL;NOM", "diller")]
    assert morphogenlex.learn(rows, files[1]).rows_used == len(ROWS)


def test_genlex_keeps_a_lexicon_that_it_did_not_write(run, tmp_path):
    write_table([word.row(segments) for word, segments in [cut("ev-de", "N;LOC")]], tmp_path / "cut.tsv")
    command, mine = ["genlex", tmp_path / "cut.tsv", "-o", tmp_path / "lex"], tmp_path / "lex.ccg"
    mine.write_text("ev n := N : !house;")
    assert "lex.ccg: was not written by this command" in run(*command).stderr
    assert (mine.read_text(), (tmp_path / "lex.sup").exists()) == ("ev n := N : !house;", False)
    assert run(*command, "--force").exit_code == run(*command, "--templates", "ordered").exit_code == 0
    assert "N[last=locative]" in mine.read_text(encoding="utf-8")


def test_a_given_lexicon_joins_the_generated_one(files):
    given = grammar_from_source(r"-e aff := N\N : \x.!dative x; -de aff := N\N : \x.!locative x;")
    plain, started = (morphogenlex.learn(ROWS, files[1], lexicon=each) for each in (None, given))
    assert len(started.grammar.items) == len(plain.grammar.items) + 1
    assert lf_text(started.analyze("eve", "ev", ["ev", "e"])[0].lf) == "!dative !ev"
