import subprocess
import unicodedata
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given, settings, strategies as st

from ccglab_bridge.ccg.categories import Atom, atom
from ccglab_bridge.ccg.grammar import Entry, Grammar, Pair, Scoring
from ccglab_bridge.ccg.names import literal, quoted, symbol
from ccglab_bridge.ccg.terms import Apply, Bound, Const, Free, Lambda
from ccglab_bridge.errors import InputError
from ccglab_bridge.files import shipped
from ccglab_bridge.formats import compiled, source
from ccglab_bridge.formats.ccglab_files import GRAMMAR_SUFFIXES, read_grammar, read_pairs, write_grammar
from ccglab_bridge.formats.notation import lf_text, read_category, read_lf
from ccglab_bridge.formats.syntax_errors import SyntaxErrors

ENGLISH = (shipped("grammars") / "english.ccg").read_text(encoding="utf-8")
AWKWARD = """nil NIL t 007 7 1e3 a|b #.(quit) " "a" ' Van'da ß жук ЖУК ქა sır sir ev EV $ % ; \\ &i --> .
    ! lam quote |nil| a:b İ ı I i ǅ µ ﬁ""".split()  # noqa: SIM905
texts = st.sampled_from(AWKWARD) | st.text(
    st.characters(exclude_categories=["Cs"], exclude_characters="\n\r"), max_size=6
)
texts = texts.map(lambda text: unicodedata.normalize("NFC", text))


def through_both_formats(grammar, pairs):
    yield (
        source.grammar_from_source(source.grammar_source(grammar)),
        source.pairs_from_source(source.pairs_source(pairs)),
    )
    yield (
        compiled.grammar_from_compiled(compiled.compiled_grammar_text(grammar)),
        compiled.pairs_from_compiled(compiled.compiled_pairs_text(pairs)),
    )


def lexicon_of(names):
    entries = (Entry(key, name, symbol("x"), atom("N"), Const(name)) for key, name in enumerate(names, 1))
    return Grammar(tuple(entries))


@settings(max_examples=150)
@given(st.lists(texts, min_size=1, max_size=8, unique=True))
def test_any_words_survive_every_format_unchanged_and_distinct(words):
    names = [literal(word) for word in words]
    assert len(set(names)) == len(words)
    grammar, pairs = lexicon_of(names), [Pair(tuple(names), Const(name)) for name in names]
    for read, pairs_read in through_both_formats(grammar, pairs):
        assert (read, pairs_read) == (grammar, pairs)
        assert [entry.form.text for entry in read.entries] == words


@settings(max_examples=150)
@given(texts.filter(bool))
def test_any_symbol_survives_every_format_in_every_role(text):
    name = symbol(text)
    lf = Apply(Lambda(Apply(Apply(Const(name), Bound(0)), Free(name)), name), Const(quoted(text)))
    grammar, pairs = Grammar((Entry(1, name, name, Atom(name, ((name, name),)), lf),)), [Pair((name,), lf)]
    assert list(through_both_formats(grammar, pairs)) == [(grammar, pairs)] * 2


def test_lisp_reads_our_words_as_distinct_data(sbcl, tmp_path):
    names = [*map(literal, AWKWARD), symbol("nil"), symbol("007"), symbol("#.(quit)"), symbol("van'da")]
    write_grammar(lexicon_of(names), tmp_path / "g.ind")
    count = """(progn (load "g.ind" :external-format :utf-8)
      (dolist (field '(phon sem))
        (print (length (remove-duplicates (remove nil (mapcar (lambda (e) (second (assoc field e)))
          (symbol-value '*ccg-grammar*))) :test 'equal)))))"""
    command = ["sbcl", "--noinform", "--no-userinit", "--non-interactive", "--eval", count]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    assert printed.split() == [str(len(names))] * 2


@pytest.mark.parametrize("suffix", GRAMMAR_SUFFIXES)
def test_weights_keys_and_scoring_survive(tmp_path, suffix):
    items = source.grammar_from_source(ENGLISH).items
    items = tuple(replace(item, key=100 - item.key, weight=(-3.7) ** (item.key - 9)) for item in items)
    grammar = Grammar(items, Scoring("likelihood", "3.4", frozenset({">", "<Bx2"}), False, True))
    write_grammar(grammar, tmp_path / f"g{suffix}")
    assert read_grammar(tmp_path / f"g{suffix}") == grammar


def test_comments_that_head_groups_are_kept():
    again = source.grammar_from_source(source.grammar_source(source.grammar_from_source(ENGLISH)))
    assert again.comment.startswith("A little English")
    assert again.items[0].heading == "Noun phrases"


def test_an_entry_added_by_hand_gets_a_key_of_its_own():
    grammar = source.grammar_from_source("a n := N : !a;\nb n := N : !b; % weight=2.5 key=1\n")
    assert [(item.key, item.weight) for item in grammar.items] == [(1, 1.0), (2, 2.5)]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace(":=", ": =").replace(" ", "\u00a0").replace(":\u00a0=", ": ="),
        lambda text: unicodedata.normalize("NFD", text).replace("\n", " \t\n\n"),
    ],
)
def test_reads_a_file_as_editors_save_it(tmp_path, saved):
    text = "% Turkish\ngöl n := N : !göl; % weight=2.0\nü s := N\\N : \\x.!acc x;\n"
    (tmp_path / "G.CCG").write_bytes(saved(text).encode())
    assert read_grammar(tmp_path / "G.CCG") == source.grammar_from_source(text)


def test_a_missing_example_is_pointed_to(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="examples are in") as caught:
        read_grammar("grammars/english.ccg")
    assert str(shipped("grammars")) in caught.value.reason
    with pytest.raises(InputError, match=r"No such file or directory$"):
        read_grammar("grammars/mine.ccg")


def test_a_nul_is_not_read_as_a_word(tmp_path):
    (tmp_path / "s.supervision").write_bytes(b"a : !a;\rb \0 : !b;")
    with pytest.raises(InputError, match=r"s\.supervision:2: holds the control character NUL"):
        read_pairs(tmp_path / "s.supervision")


def test_names_the_line_that_is_not_utf8(tmp_path):
    (tmp_path / "g.ccg").write_bytes("a n := N : !a;\nşu n := N : !a;".encode("cp1254"))
    with pytest.raises(InputError, match=r"g\.ccg:2: not UTF-8"):
        read_grammar(tmp_path / "g.ccg")


def test_notation():
    assert read_category("s\\np/.np") == read_category("(S\\NP)/NP")
    assert read_category("n[a=1,b=2]") == read_category("N[B=2, A=1]")
    assert str(read_category('x/ /"the  Bucket"')) == 'x//"the Bucket"'
    assert read_lf(r"\p \y !and (p y) &i") == read_lf(r"\q.\z.((!AND (q z)) (\x.x))")
    assert str(read_lf(r"\p\y.!and (p y) !john")) == r"(\x1.(\x2.((!and (x1 x2)) !john)))"
    assert lf_text(Lambda(Lambda(Apply(Bound(1), Free(symbol("y")))))) == r"\x\z.x y"
    assert source.grammar_from_source('"a, 5% (b);" n := N : !a;').entries[0].form.text == "a, 5% (b);"


def test_reports_every_syntax_error_with_its_place():
    text = "a n := N : !a\nb n := N/ : !b;\nc := N : !c;\n"
    text += "d n := N[] : !d;\ne n := N : (!e; % weight=1.0\nf n := N : !f"
    with pytest.raises(SyntaxErrors) as raised:
        source.grammar_from_source(text, "g.ccg")
    assert [str(error) for error in raised.value.errors] == [
        "g.ccg:1:14: expected `;`",
        "g.ccg:2:11: expected a category, found `:`",
        "g.ccg:3:3: expected a part of speech, found `:=`",
        "g.ccg:4:10: expected a feature's name, found `]`",
        "g.ccg:5:15: expected `)`, found `;`",
        "g.ccg:6:14: expected `;`, found the end",
    ]


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("ev n := N/N : λx.x;", "a lambda is written"),
        ("“New York” n := N : !ny;", "quotes must be straight"),
        ("(up) N : x → M : &i;", "an arrow is written"),
        ("# nouns\nev n := N : !ev;", "a comment starts with"),
    ],
)
def test_names_a_mark_from_another_notation(line, hint):
    with pytest.raises(InputError, match=hint):
        source.grammar_from_source(line)


def test_supervision_lines_without_their_semicolons_are_each_named():
    with pytest.raises(SyntaxErrors) as raised:
        source.pairs_from_source("ev ler : !plu !ev\nev : !ev\nev ler de : !loc (!plu !ev);\n")
    assert [(error.line, error.reason) for error in raised.value.errors] == [
        (1, "expected `;`"),
        (2, "expected `;`"),
    ]


ENTRY = '((KEY 1) (PHON EV) (MORPH N) (SYN ((BCAT N) (FEATS NIL))) (SEM "EV") (PARAM 1.0d0))'


def test_compiled_files_may_spell_out_the_quote_and_have_comments():
    plain = compiled.grammar_from_compiled(f"(DEFPARAMETER *CCG-GRAMMAR* '({ENTRY}))")
    assert (
        compiled.grammar_from_compiled(f"; a\n#| b |#(defparameter *ccg-grammar* (quote ({ENTRY})))") == plain
    )
    assert plain.entries == source.grammar_from_source("ev n := N : !ev;").entries


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (f"{ENTRY}\n#.(delete-file 1)))", ":2: `#.` is Lisp code"),
        (f"{ENTRY}))(delete-file 1)", "nothing else"),
        (f"{ENTRY}\n{ENTRY}))", ":2:1: key 1 is used twice"),
        (f"\n{ENTRY.replace('1.0d0', 'nan')}))", ":2:1: expected a number"),
        (f"\n{ENTRY[:-9]}", ":2: the file ends"),
        ("(" * 100_000, "nested more than"),
    ],
)
def test_refuses_a_bad_compiled_file(body, message):
    with pytest.raises(InputError, match=message):
        compiled.grammar_from_compiled(f"(DEFPARAMETER *CCG-GRAMMAR* '({body}")


@pytest.mark.parametrize(
    "text", ["N : " + "(" * 5000, "(" * 5000, "N" + "/N" * 5000, "N : !f" + " !a" * 5000]
)
def test_refuses_deep_nesting(text):
    with pytest.raises(InputError, match="nested more than"):
        source.grammar_from_source(f"a n := {text};")


PAIRS = "ada sleeps : !sleep !ada;\ncats : \\x.x;\n"
SAMPLES = [
    (source.grammar_from_source, ENGLISH),
    (source.pairs_from_source, PAIRS),
    (compiled.grammar_from_compiled, compiled.compiled_grammar_text(source.grammar_from_source(ENGLISH))),
    (compiled.pairs_from_compiled, compiled.compiled_pairs_text(source.pairs_from_source(PAIRS))),
]
edits = st.tuples(st.floats(0, 1), st.integers(0, 30), st.text("()[]\\/|\";:=%!$#'.\n a1", max_size=4))


@settings(max_examples=400)
@given(st.sampled_from(SAMPLES), st.lists(edits, max_size=4))
def test_any_damage_gives_a_result_or_our_own_error(sample, changes):
    read, text = sample
    for place, removed, inserted in changes:
        index = int(place * len(text))
        text = text[:index] + inserted + text[index + removed :]
    with suppress(InputError):
        assert read(text)
