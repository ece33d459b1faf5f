from ccglab_bridge import read_grammar
from ccglab_bridge.evaluation.suites import run_suite
from ccglab_bridge.files import shipped
from ccglab_bridge.formats.suites import suite_from_source
from ccglab_bridge.views.suites import suite_text

GRAMMARS = shipped("grammars")


def test_the_turkish_fragment_passes_its_suite():
    result = run_suite(GRAMMARS / "turkish-clauses.ccg", GRAMMARS / "turkish-clauses.supervision")
    assert (result.tests, result.failures, result.unknown) == (31, (), ())
    assert [str(item.form) for item in result.unused] == ["ve"]


def test_each_kind_of_failure_is_named_with_its_line_and_cause():
    suite = f"""the dog sleep;
        * ada sleeps;
        ada sees cats : !see !ada !cats;
        ada kicks the bucket : !die !ada;
        ada kicks the bucket : !kick (!the !bucket) !ada;
        * ada sleeps : !sleep !ada;
        * ada sleeps : !sleep !cats;
        * ada slips;
        {"ada " * 61};
        % category=NP
        ada sleeps;
        * cats sleep;"""
    result = run_suite(read_grammar(GRAMMARS / "english.ccg"), suite_from_source(suite))
    assert [(each.test.line, each.verdict) for each in result.failures] == [
        (1, "no parse"),
        (2, "must not parse"),
        (3, "no derivation has that meaning"),
        (5, "another meaning ranks first"),
        (6, "must not have that meaning"),
        (9, "past a limit"),
        (11, "no parse"),
    ]
    text = "\n".join(suite_text(result, "s"))
    for part in (
        "s:1: no parse: the dog sleep",
        "clashes",
        "the grammar gives !see !cats !ada",
        "line 8: * ada slips",
    ):
        assert part in text
    assert text.endswith("11 tests: 4 passed, 7 failed.")
    unused = {str(getattr(item, "form", "rule")) for item in result.unused}
    assert {"dog", "sleeps", "cats"} <= unused and not {"kicks", "bucket", "rule"} & unused
