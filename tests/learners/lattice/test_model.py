import json
import os
import random
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from ccglab_bridge.ccg.names import literal
from ccglab_bridge.ccg.parser import Parser
from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.tables import write_table
from ccglab_bridge.engines.ccglab.engine import CCGlabEngine
from ccglab_bridge.formats.ccglab_files import read_grammar
from ccglab_bridge.formats.notation import lf_text
from ccglab_bridge.learners.lattice.learn import learn
from ccglab_bridge.learners.lattice.model import load
from ccglab_bridge.learners.lattice.settings import LatticeSettings
from ccglab_bridge.learners.normalized import Model
from ccglab_bridge.learners.store import save_model
from tests.learners.lattice.languages import LANGUAGES, roots, split, trained

FIVE_ROWS = [
    Row("kol", "N;NOM;PL", "kollar"),
    Row("el", "N;NOM;PL", "eller"),
    Row("dolap", "N;NOM;SG", "dolap"),
    Row("dolap", "N;ACC;SG", "dolabı"),
    Row("göz", "N;NOM;SG", "göz"),
]


def best(model, word, lemma=None):
    first = model.analyze(word, lemma)[0]
    return first.lemma, first.tags


def with_listed_stems(model, rows):
    firsts = [model.analyze(row.form)[0] for row in rows]
    entries = {(entry.form, entry.lf) for entry in model.grammar.entries}
    return [
        each
        for each in firsts
        if all((leaf.form, leaf.lf) in entries for leaf in model.derive(each).leaves())
    ]


@pytest.mark.parametrize("language", LANGUAGES)
def test_generates_unseen_forms_of_known_and_new_lemmas(language):
    model, held_out, new = trained(language)
    wrong = [row for row in held_out + new if model.generate(row.lemma, row.tags)[0].form != row.form]
    assert wrong == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_analyses_unseen_forms(language):
    model, held_out, new = trained(language)
    assert [row for row in held_out if best(model, row.form) != (row.lemma, row.tags)] == []
    assert [row for row in new if best(model, row.form, row.lemma) != (row.lemma, row.tags)] == []


def test_finds_morphemes_their_order_and_the_silent_tags():
    model, _, _ = trained("agglutinating")
    first = model.analyze("sokanlarımızdan", "sokan")[0]
    assert first.segments == ("sokan", "lar", "ımız", "dan")
    assert first.tags == "N;ABL;PL;PSS1P"
    assert lf_text(first.lf) == "!ABL (!PSS1P (!PL !sokan))"
    assert lf_text(model.analyze("sokan", "sokan")[0].lf) == "!sokan"


def test_one_prefix_carries_fused_tags():
    model, held_out, _ = trained("prefixing")
    lemma = held_out[0].lemma
    leaves = list(model.derive(model.analyze("tuta" + lemma)[0]).leaves())
    assert [leaf.form.text for leaf in leaves] == ["tu", "ta", lemma]
    assert {"!1", "!PL"} <= set(lf_text(leaves[0].lf).replace("(", " ").replace(".", " ").split())


def test_guesses_a_new_lemma_and_undoes_its_change():
    model, _, _ = trained("agglutinating")
    assert best(model, "zalabımızda") == ("zalap", "N;LOC;SG;PSS1P")


def test_a_bundle_that_training_lacks_is_generated_and_analysed():
    rows = [row for row in LANGUAGES["agglutinating"]()[:200] if not row.tags.startswith("N;ABL;PL")]
    model, lemma = learn(rows), rows[-1].lemma
    form = model.generate(lemma, "PL;N;ABL")[0].form
    assert form == lemma + "lardan"
    assert best(model, form) == (lemma, "N;ABL;PL")


def test_five_rows_teach_harmony_and_softening():
    model = learn(FIVE_ROWS)
    assert model.generate("göz", "N;NOM;PL")[0].form == "gözler"
    assert model.generate("dolap", "N;NOM;PL")[0].form == "dolaplar"
    assert best(model, "gözler") == ("göz", "N;NOM;PL")


@pytest.mark.parametrize(("nouns", "verbs"), [(9, 1), (1, 9)])
def test_repeated_rows_decide_between_readings(nouns, verbs):
    rows = [Row("yaz", "N;SG", "yaz")] * nouns + [Row("yaz", "V;IMP", "yaz")] * verbs
    analyses = learn(rows).analyze("yaz")
    assert [each.tags for each in analyses] == sorted(["N;SG", "V;IMP"], reverse=verbs > nouns)
    assert analyses[0].probability == pytest.approx(0.9, abs=0.06)


def test_a_lemma_is_a_word_even_if_no_row_shows_it_bare():
    model = learn([Row("yaz", "N;PL", "yazlar")] * 9 + [Row("yaz", "V;IMP", "yaz")])
    assert [each.tags for each in model.analyze("yaz")] == ["V;IMP", "N"]


def test_an_irregular_form_is_remembered():
    model = learn([*split(LANGUAGES["ablauting"]())[0], Row("sein", "V;PST;3", "war")])
    assert model.generate("sein", "V;PST;3")[0].form == "war"
    assert best(model, "war") == ("sein", "V;PST;3")


def test_one_faulty_row_does_not_outrank_a_common_morpheme():
    rows = [row for row in LANGUAGES["agglutinating"]() if "PSS1P" not in row.tags or "NOM" in row.tags]
    model = learn([*rows, Row("sokan", "N;DAT;PL", "sokanlarımız")])
    assert best(model, "tarıklarımız", "tarık") == ("tarık", "N;NOM;PL;PSS1P")


def test_given_segments_are_kept():
    model, _, _ = trained("agglutinating")
    whole = model.analyze("sokanlar", segments=["sokanlar"])
    assert {each.segments for each in whole} == {("sokanlar",)}
    assert model.analyze("sokanlar", segments=["sokanl", "ar"]) == []
    rows = [Row(root, "N;PL", root + "lari", (root, "la", "ri")) for root in roots(9)]
    assert learn(rows[1:]).analyze(rows[0].form)[0].segments == rows[0].segments


def test_analyses_are_distinct_ranked_and_normalised():
    model, held_out, _ = trained("agglutinating")
    for row in held_out:
        analyses = model.analyze(row.form, best=1000)
        probabilities = [each.probability for each in analyses]
        assert len({(each.lemma, each.tags) for each in analyses}) == len(analyses)
        assert probabilities == sorted(probabilities, reverse=True)
        assert sum(probabilities) == pytest.approx(1)
        assert model.analyze(row.form, best=1) == analyses[:1]


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_saved_grammar_ranks_the_models_meaning_first(language, tmp_path):
    model, held_out, _ = trained(language)
    model.save(tmp_path)
    parser, analyses = Parser(read_grammar(tmp_path / "grammar.ccg")), with_listed_stems(model, held_out)
    assert len(analyses) >= 8
    for analysis in analyses:
        (first,) = parser.parse([literal(segment) for segment in analysis.segments], best=1).meanings
        own = model.derive(analysis)
        assert first.lf == analysis.lf == own.lf
        assert [leaf.lf for leaf in first.derivation.leaves()] == [leaf.lf for leaf in own.leaves()]


def test_the_parse_command_takes_the_models_segments(run, tmp_path):
    model, held_out, _ = trained("prefixing")
    save_model(Model(model), tmp_path / "model")
    analysis = model.analyze(next(row.form for row in held_out if " " in row.form))[0]
    result = run("parse", tmp_path / "model" / "grammar.ccg", *analysis.segments, "--format", "json")
    assert json.loads(result.stdout)["results"][0]["lf"] == str(analysis.lf)


def test_ccglab_derives_the_models_meaning(ccglab_homes):
    for language in ("agglutinating", "prefixing"):
        model, held_out, _ = trained(language)
        analyses = with_listed_stems(model, held_out)[:8]
        inputs = [[literal(segment) for segment in each.segments] for each in analyses]
        for home in ccglab_homes:
            engine = CCGlabEngine(home)
            grammar = replace(model.grammar, scoring=replace(model.grammar.scoring, version=engine.version))
            parses = engine.parse(grammar, inputs, best=1)
            assert [parse.meanings[0].lf for parse in parses] == [each.lf for each in analyses]


def test_a_loaded_model_answers_alike_without_reading_its_grammar(tmp_path):
    model, held_out, new = trained("ablauting")
    model.save(tmp_path)
    (tmp_path / "grammar.ccg").unlink()
    loaded = load(tmp_path)
    assert loaded.grammar == model.grammar
    for row in held_out[:5] + new[:5]:
        assert loaded.analyze(row.form) == model.analyze(row.form)
        assert loaded.generate(row.lemma, row.tags, 3) == model.generate(row.lemma, row.tags, 3)
        assert loaded.derive(model.analyze(row.form)[0]) == model.derive(model.analyze(row.form)[0])


def test_weights_of_another_edition_are_fitted_again(tmp_path):
    model, _, new = trained("ablauting")
    model.save(tmp_path)
    np.savez(tmp_path / "weights.npz", keys=np.zeros(1), weights=np.zeros(1), edition=0)
    assert load(tmp_path).generate(new[0].lemma, new[0].tags, 3) == model.generate(
        new[0].lemma, new[0].tags, 3
    )


def test_the_files_depend_on_neither_row_order_nor_hash_seed(tmp_path):
    rows = split(LANGUAGES["agglutinating"]())[0][:60] + split(LANGUAGES["prefixing"]())[0][:60]
    for seed in "12":
        random.Random(seed).shuffle(rows)
        write_table(rows, tmp_path / "table.tsv")
        command = [
            sys.executable,
            "-m",
            "ccglab_bridge",
            "learn",
            tmp_path / "table.tsv",
            "-o",
            tmp_path / seed,
        ]
        subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": seed}, check=True, capture_output=True)
    one, other = ({path.name: path.read_bytes() for path in (tmp_path / seed).iterdir()} for seed in "12")
    assert one == other


texts = st.text('abeıü1 -"|;\\', min_size=1, max_size=6).filter(lambda text: text == text.strip())
bundles = st.lists(st.sampled_from(["N", "V", "PL", "pl", "1", "no", "a=b", "NIL"]), min_size=1, max_size=3)


@settings(max_examples=60)
@given(st.lists(st.builds(Row, texts, bundles.map(";".join), texts), min_size=1, max_size=6))
def test_any_small_table_gives_back_its_own_rows(rows):
    model = learn(rows, settings=LatticeSettings(epochs=2, em_rounds=4))
    assert model.grammar.items and model.composition.transducer()
    model.composition.morphemes()
    for row in rows:
        same = {other.form for other in rows if (other.lemma, other.tags) == (row.lemma, row.tags)}
        assert model.generate(row.lemma, row.tags)[0].form in same
        analyses = model.analyze(row.form, row.lemma, best=1000)
        assert row.tags in [each.tags for each in analyses]
        assert model.derive(analyses[0]).lf == analyses[0].lf
