import json

import pytest

from ccglab_bridge.data.tables import read_table
from ccglab_bridge.data.turkish.childes import read_childes
from ccglab_bridge.data.turkish.noun_tagger import DictionaryWord, NounTagger
from ccglab_bridge.errors import InputError
from ccglab_bridge.experiments import coltekin
from ccglab_bridge.experiments.coltekin import nouns, thesis
from ccglab_bridge.files import shipped

ROWS = read_table(shipped("grammars") / "turkish-words.tsv")


def transcript(age, lines):
    people = "@Participants:\tCHI Target_Child, MOT Mother"
    return "\n".join(["@Begin", people, f"@ID:\ttur|Test|CHI|{age}||||Target_Child|||", *lines, "@End"])


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data") / "childes"
    (folder / "tagged").mkdir(parents=True)
    entries = [f"{row.form}\t{'-'.join(row.segments)}\t2" for row in ROWS] + ["geliyor\tgel-iyor\t9"]
    heard = [f"*MOT:\t{row.form} geliyor ." for row in ROWS]
    files = {
        "tr-dict.txt": "\n".join(entries),
        "a.cha": transcript("4;0.", [*heard, "*CHI:\tkollarda ."]),
        "b.cha": transcript("2;0.", heard),
        "tagged/c.cha": transcript("1;6.", ["*MOT:\tevler göle ?", "%xmor:\tN|ev-PL N|göl-LOC ?"]),
    }
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder.parent


@pytest.mark.parametrize(
    ("utterance", "tags"),
    [
        ("kitab-ı ver", ["kitap N;SG;ACC", None]),
        ("kedi-nin kitab-ı ver-iyor", ["kedi N;SG;GEN", "kitap N;SG;PSS3S;NOM", None]),
        ("bebeğ-in var", ["bebek N;SG;PSS2S;NOM", None]),
        ("bebeğ-in araba-sı", ["bebek N;SG;GEN", "araba N;SG;PSS3S;NOM"]),
        ("ban-a ev-de-ki süt-çü-ler", ["ben N;SG;DAT", None, "sütçü N;PL;NOM"]),
    ],
)
def test_nouns_are_picked_and_their_suffixes_settled_from_the_utterance(utterance, tags):
    dictionary = {
        word.replace("-", ""): DictionaryWord(tuple(word.split("-")), 1)
        for word in f"{utterance} ver-iyor".split()
    }
    rows = NounTagger(dictionary).tag(utterance.replace("-", "").split())
    assert [row and f"{row.lemma} {row.tags}" for row in rows] == tags


def test_tagged_transcripts_check_the_corpus_and_stay_out_of_it(data):
    corpus = read_childes(data)
    assert [session.age_months for session in corpus.sessions] == [48, 24]
    assert [row.segments for row in corpus.sessions[0].said] == [("kol", "lar", "da")]
    assert [(row.tags, tags) for row, tags in corpus.checked] == [("N;PL;NOM", {"PL"}), ("N;SG;DAT", {"LOC"})]


def test_the_whole_run_ends_with_four_learners_and_resumes(run, data, tmp_path):
    result = run("reproduce", "coltekin", "--data", data, "--out", tmp_path)
    results = json.loads((tmp_path / "results.json").read_text(encoding="utf-8"))
    tables = {table["id"]: table for table in results["tables"]}
    assert results["train_words"] + results["test_words"] == 2 * len(ROWS)
    assert results["reference_recovered"] == 100 > results["overlap"]
    assert [row[0] for row in tables["orders"]["rows"]] == ["file order", "youngest first", "oldest first"]
    totals = {row[0]: row[7] for row in tables["3.1"]["rows"]}
    assert (totals["Utterances"], totals["Words in CDS"]) == (2 * len(ROWS) + 1, 4 * len(ROWS))
    assert tables["A.1"]["rows"] == tables["A.2"]["rows"] != tables["A.3"]["rows"]
    assert ["plural", "N_plu\\N", "lar, ler"] in tables["A.1"]["rows"]
    assert list(results["learners"]) == ["morpheme", "syllable", "morphogenlex", "lattice"]
    assert "Four learners" in result.stdout.strip().split("\n\n")[-1]
    assert "Four learners" in (tmp_path / "report.html").read_text(encoding="utf-8")
    again = run("reproduce", "coltekin", "--data", data, "--out", tmp_path)
    assert (again.stdout, again.stderr.count("unchanged")) == (result.stdout, 3)


def test_a_folder_without_childes_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"tr-dict\.txt"):
        coltekin.reproduce(tmp_path / "run", tmp_path)


def test_without_data_the_treebank_gives_the_nouns(tmp_path):
    counts = nouns.write_nouns(tmp_path, None, seed=1)["counts"]
    assert counts["Noun tokens"] > 20_000
    assert len(read_table(tmp_path / nouns.TEST)) == counts["Held-out tokens"]


def test_the_morpheme_model_recovers_the_reference_lexicon_of_childes(shared, tmp_path):
    corpus = nouns.write_nouns(tmp_path, shared / "data", seed=1)
    assert thesis.run_thesis(tmp_path, tmp_path, corpus["sessions"], seed=1)["reference_recovered"] >= 95
