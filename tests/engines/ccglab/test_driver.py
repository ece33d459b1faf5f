"""The driver's own Lisp, and what Python sends it, under real SBCL without CCGlab."""

import math

import pytest
from hypothesis import example, given, settings, strategies as st

from ccglab_bridge.ccg.categories import Atom
from ccglab_bridge.ccg.grammar import Entry, Grammar
from ccglab_bridge.ccg.names import literal
from ccglab_bridge.ccg.terms import Const, Free, affix
from ccglab_bridge.engines.ccglab.decoding import Decoder
from ccglab_bridge.engines.ccglab.encoding import Encoder, LispTemplate
from ccglab_bridge.engines.ccglab.sbcl import Request
from ccglab_bridge.errors import LimitError
from ccglab_bridge.formats.notation import read_words
from ccglab_bridge.formats.source import grammar_from_source

AWKWARD = [
    "nil",
    "t",
    "007",
    "7",
    "a|b",
    "#.(quit)",
    '"',
    "'",
    "\\",
    "ß",
    "ss",
    "ёж",
    "ენა",
    "{0}",
    "dir",
    "?",
    "lam",
]


@pytest.fixture
def check(runner):
    def call(files, function, data="", **limits):
        names = " ".join(f'"{name}"' for name in files.split())
        line = f'(:check ({names}) "{" ".join(function.split())}" {data})'
        return runner(**limits).run("", [Request(line, "checking")])[0]

    return call


# Stores as CCGlab's parser does, and reads as its other functions do.
STORE = """
  (flet ((store (place left right key param)
           (let ((solution (make-hash-table)) (category (make-hash-table)))
             (setf (gethash 'lab::bcat category) 'lab::n1 (gethash 'lab::syn solution) category
                   (gethash 'lab::key solution) key (gethash 'lab::param solution) param)
             (setf (apply #'chart-at place)
                   `((lab::left ,left) (lab::right ,right) (lab::solution ,solution))))))
    (clear-chart 2)
    (store '(1 1 1) '(1 1 1) '(1 1 1) 1 10)
    (store '(1 2 1) '(1 2 1) '(1 2 1) 2 20)
    (store '(1 2 2) '(1 2 2) '(1 2 2) 1 30)
    (store '(2 1 1) '(1 1 1) '(1 2 1) nil 40)
    (store '(2 1 2) '(1 1 1) '(1 2 2) nil 50)
    (store '(2 1 3) '(2 1 1) '(2 1 1) 3 60))
"""


def test_the_chart_gives_back_what_was_stored(check):
    read = """(let ((unary (lab::gethash (list 2 1 3) lab::*cky-hashtable*)))
                (list (score '(1 2 2))
                      (score (lab::nv-list-val 'lab::right (lab::nv-list-val 'lab::left unary)))
                      (solution-field 'lab::key unary)
                      (lab::cell-len unary)
                      (lab::gethash (list 2 1 4) lab::*cky-hashtable*)
                      (hash-table-count *states*)))"""
    assert check("chart training ranking", f"(lambda () {STORE} {read})") == [30, 20, 3, 2, [], 1]


def test_each_key_gets_the_derivations_that_use_it_once_and_in_order(check):
    users = check(
        "chart training shards", f"(lambda () {STORE} (coerce (solutions-by-key '((3) (2) (1)) 2 3) 'list))"
    )
    assert users == [[], [[3], [2], [1]], [[3], [1]], [[3]]]


def test_a_key_has_a_depth_only_if_it_is_used_once_under_binary_steps(check):
    asked = "(key-depth (chart-at 2 1 1) 2) (key-depth (chart-at 2 1 1) 3)"
    twice_or_unary = "(key-depth (chart-at 2 1 2) 1) (key-depth (chart-at 2 1 3) 2)"
    depths = check("chart training shards", f"(lambda () {STORE} (list {asked} {twice_or_unary}))")
    assert depths == [2, 0, [], []]


def test_a_full_chart_is_refused_before_the_heap_is(check):
    with pytest.raises(LimitError, match="more than 491,520 derivations"):
        check("chart", "(lambda () (clear-chart 1) (setf *room* 2) (loop (add-item nil 1 1)))", heap_mb=150)


def test_probabilities_survive_large_scores(check):
    total = check("chart training ranking", "(lambda () (log-sum-exp '(1000.0 1000.0 -1000.0)))")
    assert total == pytest.approx(1000 + math.log(2), abs=1e-12)


def test_a_function_is_defined_on_its_first_call_and_stays_wrapped(check):
    calls = """(lambda ()
      (define-when-called 'twice '(defun twice (n) (* 2 n)))
      (let ((stub (fdefinition 'twice)))
        (setf (fdefinition 'twice) (lambda (n) (1+ (funcall stub n)))))
      (list (funcall 'twice 3) (funcall 'twice 4)))"""
    assert check("loading", calls) == [7, 9]


def test_any_word_goes_through_sbcl_and_back(check):
    echo = """(lambda (items)
                (loop for (weight phon (nil ((nil name))) (nil term)) in items
                      for key from 1
                      collect `(1 0 1 0 (lex ,key (:atom ,name) ,(term-data term)))))"""

    @settings(max_examples=3)
    @example(AWKWARD)
    @given(st.lists(st.text(min_size=1), min_size=20, unique=True))
    def round_trip(texts):
        names = list(map(literal, texts))
        entries = [Entry(key, n, n, Atom(n), affix([Const(n), Free(n)])) for key, n in enumerate(names, 1)]
        job = Encoder(Grammar(tuple(entries))).whole_job(LispTemplate())
        assert job.text.isascii()
        meanings = Decoder(job, names).meanings(check("chart training ranking", echo, job.text))
        assert [meaning.lf for meaning in meanings] == [entry.lf for entry in entries]
        assert [meaning.lf.body.function.name.text for meaning in meanings] == texts
        assert len({meaning.lf for meaning in meanings}) == len(texts)

    round_trip()


def test_inputs_alike_but_for_their_names_share_a_job():
    encoder = Encoder(
        grammar_from_source(
            r"ev n := N : !ev; el n := N : !el; gel v := V : !gel; plu n := N : !plu;"
            r"ler a := N\N : \x.!plu x;"
        )
    )

    def text(words):
        question = LispTemplate()
        question.text = question.words(read_words(words))
        return encoder.job(read_words(words), question).text

    assert text("ev ler") == text("el ler")
    assert len({text("ev ler"), text("gel ler"), text("plu ler"), text("ler ev"), text("ev ler ler")}) == 5
