import math
from dataclasses import replace

import pytest

from ccglab_bridge.ccg.names import literal
from ccglab_bridge.ccg.parser import Parser
from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.tables import read_table
from ccglab_bridge.errors import InputError
from ccglab_bridge.files import shipped
from ccglab_bridge.formats.ccglab_files import read_grammar
from ccglab_bridge.formats.source import grammar_from_source
from ccglab_bridge.learners.bayesian.hypotheses import Hypothesis, Observation, WordMeaning
from ccglab_bridge.learners.bayesian.learn import learn
from ccglab_bridge.learners.bayesian.lexicon import update
from ccglab_bridge.learners.bayesian.model import load
from ccglab_bridge.learners.bayesian.tag_reader import TagReader

ROWS = read_table(shipped("grammars") / "turkish-words.tsv")
EV, LER = Hypothesis("ev", "ev", "N"), Hypothesis("ler", "plural", "N_plu", "\\", "N")
HOUSES = Observation(("ev", "ler"), WordMeaning("N", "ev", ("plural",)))


def test_the_update_by_hand():
    lexicon = {}
    assert update(lexicon, HOUSES) == []
    update(lexicon, Observation(("ev",), WordMeaning("N", "ev")))
    assert lexicon == pytest.approx({EV: 0.1 + 0.02 * 0.9})
    update(lexicon, HOUSES)
    assert lexicon == pytest.approx({EV: 0.118 + 0.02 * 0.5 * 0.882, LER: 0.1 + 0.02 * 0.5 * 0.9})


def test_syllables_give_the_lexicon_of_example_8():
    forms = [("adam", "N"), ("adamla", "N;PL"), ("adamlara", "N;PL;DAT")]
    model = learn([Row("adam", tags, form) for form, tags in forms], "syllable")
    assert set(map(str, model.lexicon)) == {
        "adam := N : adam",
        r"la := N_plu\N : plural",
        r"ra := N_dat\N_plu : dative",
    }


def test_a_new_combination_is_recognised_and_generated():
    model = learn(ROWS, "morpheme")
    best = model.analyze("kollarda", segments=["kol", "lar", "da"])[0]
    assert (best.lemma, best.tags, str(best.lf)) == ("kol", "N;PL;LOC", "(!locative (!plural !kol))")
    assert model.analyze("kol-lar-da") == [best]
    assert model.analyze("kol-lar-da", lemma="ev") == []
    assert model.derive(best).lf == best.lf
    forms = model.generate("kol", "N;PL;LOC", best=10)
    assert {each.form for each in forms} == {"kollarda", "kollarde", "kollerda", "kollerde"}
    assert sum(each.probability for each in forms) == pytest.approx(1)


def test_the_morpheme_model_refuses_without_segments():
    with pytest.raises(InputError, match="segments"):
        learn([replace(row, segments=None) for row in ROWS], "morpheme")
    with pytest.raises(InputError, match="segments"):
        learn(ROWS, "morpheme").analyze("evler")


def test_the_exported_grammar_ranks_as_the_model_does(tmp_path):
    rows = [*ROWS, *[Row("ev", "N;SG;PSS3S;NOM", "evi", ("ev", "i"))] * 9]
    model = learn(rows, "morpheme")
    model.save(tmp_path)
    analyses = load(tmp_path).analyze("el-i")
    meanings = Parser(read_grammar(tmp_path / "grammar.ccg")).parse([literal("el"), literal("i")]).meanings
    assert [each.tags for each in analyses] == ["N;SG;PSS3S;NOM", "N;SG;ACC"]
    assert [each.lf for each in meanings] == [each.lf for each in analyses]
    assert [each.probability for each in meanings] == pytest.approx([each.probability for each in analyses])


def test_learning_goes_on_from_a_given_lexicon():
    resumed = learn(ROWS, "syllable", passes=1, lexicon=learn(ROWS, "syllable", passes=1).grammar)
    assert resumed.lexicon == pytest.approx(learn(ROWS, "syllable", passes=2).lexicon)
    written = grammar_from_source("ev n := N : !ev;")
    assert set(learn([Row("ev", "N;PL", "evler")], lexicon=written).lexicon) == {EV, LER}
    with pytest.raises(InputError, match="neither a root"):
        learn(ROWS, lexicon=grammar_from_source(r"ver v := (S\NP)/NP : \x\y.!give x y;"))


def test_a_table_with_no_bare_word_starts_from_its_lemmas():
    model = learn([Row("gelmek", "pos=V,tense=PST,per=3,num=SG", "geldi")])
    assert [(each.lemma, each.segments) for each in model.analyze("geldi")] == [("gelmek", ("gel", "di"))]


def test_prefixes_and_tags_that_no_scheme_has():
    cuts = [("toto", "NOUN;ONE", "toto"), ("tu", "NOUN;ONE", "tu"), ("toto", "NOUN;CL+2", "wa toto")]
    model = learn(
        [Row(lemma, tags, cut.replace(" ", ""), tuple(cut.split())) for lemma, tags, cut in cuts], "morpheme"
    )
    assert model.generate("tu", "NOUN;CL+2")[0].form == "watu"
    assert model.analyze("wa-tu")[0].tags == "NOUN;CL+2"


def test_rows_that_cannot_be_learned_are_counted(caplog):
    model = learn([*ROWS, Row("su", "N;SG;PSS1S;NOM", "sum")], "syllable")
    assert "fewer syllables than parts of the meaning: 1" in caplog.text
    assert all(math.log(0.1) < entry.weight <= 0 for entry in model.grammar.entries)


def test_without_a_scheme_nested_tags_apply_from_the_inside():
    reader = TagReader.of([Row("ház", "N;ON+ALL(SG)", "házra"), Row("ház", "N;ON+ALL(PL)", "házakra")])
    meaning = reader.meaning("ház", "N;ON+ALL(PL)")
    assert (meaning.functions, reader.tags(meaning)) == (("PL", "ON_ALL"), "N;ON+ALL(PL)")


def test_segments_that_do_not_spell_the_form_are_not_heard():
    rows = [Row("ev", "N;PL", "evler", ("ev", "ler")), Row("kitap", "N;ACC", "kitabı", ("kitap", "ı"))]
    assert learn(rows, "morpheme").rows_used == 1
