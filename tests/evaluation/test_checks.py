import pytest

from ccglab_bridge.evaluation.checks import check, unusable
from ccglab_bridge.formats.ccglab_files import read_grammar, read_pairs
from ccglab_bridge.formats.source import grammar_from_source, pairs_from_source


def grammar(*categories):
    lines = (each if "-->" in each else f"w{n} t := {each} : !w{n};" for n, each in enumerate(categories, 1))
    return grammar_from_source("\n".join(lines))


@pytest.mark.parametrize(
    ("categories", "reasons"),
    [
        (["N", r"V\V"], {2: "nothing yields V"}),
        (["N", r"V\N", r"S\V"], {}),
        (["N", r"V\A", r"S\V"], {2: "nothing yields A", 3: "nothing yields V"}),
        (["N[case=nom]", r"S\N[case=dat]"], {2: "needs N[case=dat], but there is only N[case=nom]"}),
        (["N[case=?c]", r"S\N[case=dat]"], {}),
        (["N", r"S\N[case=dat]"], {}),
        (["N", r'S/"w1 gone"'], {2: 'needs "w1 gone", but gone has no entry'}),
        (["N", r'S/"w1 w1"'], {}),
        (["N", r"(r) A : x --> N : \x.x;"], {2: "nothing yields A"}),
        (["N", r"(r) N : x --> NP : \x.x;", r"S\NP"], {}),
        ([r"S\NP", r"Q/(S\NP)"], {}),
        ([r"S\NP", r"Q/@X"], {}),
        (["N", r"(@X\@X)/@X", r"S\NP"], {3: "nothing yields NP"}),
    ],
)
def test_an_entry_is_unusable_only_if_nothing_can_be_its_argument(categories, reasons):
    assert {finding.subject.key: finding.reason for finding in unusable(grammar(*categories))} == reasons


def test_a_pair_past_the_limit_is_reported_and_the_check_goes_on():
    findings = check(grammar("N"), pairs_from_source("w1 " * 500 + ": !w1;\nw1 : !w1;\nqq : !w1;"))
    assert {(each.subject.line, each.cause) for each in findings} == {
        (1, "past a limit"),
        (3, "unknown word"),
    }


def test_the_thesis_authors_functions_differ_in_letter_case(shared):
    folder = shared / "data" / "thesis-author"
    pairs = read_pairs(folder / "tr.input.txt.sup")[:1]
    finding = check(read_grammar(folder / "tr.input.txt.ccg"), pairs)[-1]
    assert finding.kind == "unreachable"
    assert "Plu" in finding.reason
    assert "case" in finding.cause
