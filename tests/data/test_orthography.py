import json
import unicodedata

import pytest
from hypothesis import given, strategies as st

from ccglab_bridge.data.orthography import Normalizer, turkish_lower
from ccglab_bridge.data.rows import Row


def spelling(*rows):
    return Normalizer.of([Row(lemma, tags, form) for lemma, form, tags in map(str.split, rows)])


TURKISH = spelling("ırmak ırmaklar N;PL", "inek inekler N;PL", "van vanlar N;PL")
NAMES = spelling("ırmak Irmaklar N;PL", "Van Van’da N;LOC", "izmir İzmir'e N;DAT", "kedi KEDİLER N;PL")
FINNISH = spelling("vaaka vaa'an N;GEN", "iso isot ADJ;PL", "DNS DNS:n N;GEN")
GERMAN = spelling("Apfel Äpfel N;PL", "Essen Essens N;GEN", "essen isst V;3", "Haus Häuser N;PL")


def test_turkish_lower_keeps_the_two_letters_i_apart():
    assert turkish_lower(unicodedata.normalize("NFD", "IRMAK İNEK")) == "ırmak inek"


@pytest.mark.parametrize(
    ("policy", "typed", "normal"),
    [
        (TURKISH, "IRMAK", "ırmak"),
        (TURKISH, unicodedata.normalize("NFD", " İNEK "), "inek"),
        (TURKISH, "Van'da", "vanda"),
        (TURKISH, "van’da", "vanda"),
        (FINNISH, "ISO", "iso"),
        (FINNISH, "İzmir", "izmir"),
        (FINNISH, "Vaa’an", "vaa'an"),
        (GERMAN, "Van'da", "vanda"),
        (GERMAN, "geht's", "geht's"),
        (spelling("oʻrin oʻrinlar N;PL", "oʻq oʻqlar N;PL", "sheʼr sheʼr N"), "o'rin sheʼr", "oʻrin sheʼr"),
        (spelling("גל גלים N;PL", "ג'ל ג'לים N;PL"), "ג’ל", "ג'ל"),
        (spelling("'aina 'ainas N;PL", "aina ainas N;PL"), "'aina", "'aina"),
        (spelling("mə'na mə'nalar N;PL", "qız qızlar N;PL"), "MƏ’NALI", "mə'nalı"),
        (spelling("van van'da N;LOC", "kız kızlar N;PL"), "Van'da", "vanda"),
        (spelling("ırmak ırmaklar N;PL", *["ev evler N;PL"] * 99), "IRMAK", "ırmak"),
        (spelling("Iğdır Iğdırs N;GEN", *["Haus Häuser N;PL"] * 99), "INSEL", "insel"),
        (spelling("قلم القلم N;DEF"), "\u200f\u202bالقلم\u202c", "القلم"),
        (spelling("کتاب کتاب\u200cها N;PL"), "کتاب\u200cها", "کتاب\u200cها"),
        (spelling("kIz kIzlar N;PL", "aGaC aGaClar N;PL"), "kIzlar", "kIzlar"),
    ],
)
def test_normal_text_follows_the_table(policy, typed, normal):
    assert policy.normal(typed) == normal


def test_one_foreign_name_does_not_make_a_table_turkish():
    assert spelling("Diyarbakır Diyarbakırin N;GEN", *["iso isot ADJ;PL"] * 50).normal("ISO") == "iso"


@pytest.mark.parametrize(
    ("policy", "lemma", "tags", "normal", "written"),
    [
        (TURKISH, "IRMAK", "N;DAT", "ırmağa", "ırmağa"),
        (TURKISH, "Kapı", "N;PL", "kapılar", "Kapılar"),
        (NAMES, "van", "N;ABL", "vandan", "Van'dan"),
        (NAMES, "izmir", "N;LOC", "izmirde", "İzmir'de"),
        (NAMES, "Van", "N;NOM", "van", "Van"),
        (NAMES, "Iğdır", "N;LOC", "ığdırda", "Iğdır'da"),
        (NAMES, "Irmak", "N;LOC", "ırmakta", "ırmakta"),
        (NAMES, "kedi", "N;LOC", "kedide", "kedide"),
        (NAMES, "sun'î", "N;PL", "sunîler", "sun'îler"),
        (FINNISH, "GPS", "N;GEN", "gps:n", "GPS:n"),
        (FINNISH, "KAUPUNKI", "N;GEN", "kaupungin", "kaupungin"),
        (GERMAN, "apfel", "N;DAT", "äpfeln", "Äpfeln"),
        (GERMAN, "essen", "N;GEN", "essens", "Essens"),
        (GERMAN, "Essen", "V;2", "esst", "esst"),
        (GERMAN, "Rotes Kreuz", "N;GEN", "des roten kreuzes", "des Roten Kreuzes"),
    ],
)
def test_forms_come_out_as_the_table_would_write_them(policy, lemma, tags, normal, written):
    assert policy.form_as_written(normal, lemma, tags) == written


def test_a_stray_lower_case_row_does_not_outvote_a_name():
    policy = spelling("ığdır Iğdır'a N;DAT", "ığdır Iğdır'da N;LOC", "ığdır ığdırı N;ACC")
    assert policy.form_as_written("ığdırdan", "ığdır", "N;ABL") == "Iğdır'dan"


def test_lemmas_come_out_as_the_table_writes_them():
    assert GERMAN.lemma_as_written("haus", "N;PL", "HÄUSER") == "Haus"
    assert GERMAN.lemma_as_written("tisch", "N;PL", "Tische") == "Tisch"
    assert NAMES.lemma_as_written("izmir", "N;DAT", "İzmir'e") == "izmir"
    assert NAMES.lemma_as_written("kars", "N;LOC", "Kars'ta") == "Kars"


def test_segments_are_cut_where_they_were():
    assert NAMES.normal_segments(["İZMİR", "'", "DE"]) == ("izmir", "de")


def test_the_policy_survives_json():
    assert Normalizer.from_json(json.loads(json.dumps(NAMES.to_json()))) == NAMES


TEXT = st.text(st.sampled_from("aIİıiß'’ʼ Σǅ\u0307-"), min_size=1, max_size=6).filter(str.strip)


@given(st.lists(st.tuples(TEXT, TEXT), min_size=1, max_size=3), TEXT, TEXT)
def test_any_text_can_be_respelled(pairs, lemma, form):
    policy = Normalizer.of([Row(first, "N", second) for first, second in pairs])
    written = policy.form_as_written(policy.normal(form), lemma, "N")
    assert len(written) >= len(policy.normal(form))
    assert policy.lemma_as_written(policy.normal(lemma), "N", form)
