import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from ccglab_bridge.ccg.categories import BACKWARD, Functor, atom
from ccglab_bridge.ccg.derivations import Derivation
from ccglab_bridge.ccg.grammar import Entry
from ccglab_bridge.ccg.names import literal, symbol
from ccglab_bridge.ccg.terms import Apply, Const, affix
from ccglab_bridge.views.derivations import derivation_html, derivation_json, derivation_text
from ccglab_bridge.views.terminal import text_width

N = atom("N")


def leaf(form, category, lf):
    return Derivation(category, lf, item=Entry(1, literal(form), symbol("n"), category, lf))


def word(root, *suffixes):
    derivation = leaf(root, N, Const(literal(root)))
    for form, name in suffixes:
        function = Const(literal(name))
        suffix = leaf(form, Functor(N, BACKWARD, N), affix([function]))
        derivation = Derivation(N, Apply(function, derivation.lf), "<", (derivation, suffix))
    return derivation


def test_words_stand_on_top_and_each_step_under_its_rule():
    assert derivation_text(word("ev", ("ler", "plu"), ("de", "loc"))).split("\n") == [
        r" ev        ler          de",
        r"-----  -----------  -----------",
        r"  N        N\N          N\N",
        r": !ev  : \x.!plu x  : \x.!loc x",
        r"-----------------<",
        r"   N : !plu !ev",
        r"------------------------------<",
        r"      N : !loc (!plu !ev)",
    ]


@pytest.mark.parametrize(("root", "as_wide"), [("学生", "abcd"), ("q\u0301a", "ab")])
def test_wide_and_combining_letters_keep_the_columns(root, as_wide):
    drawn = derivation_text(word(root, ("ler", "plu")))
    assert drawn.replace(root, as_wide) == derivation_text(word(as_wide, ("ler", "plu")))


@pytest.mark.parametrize("suffixes", [4, 12, 40])
@pytest.mark.parametrize("width", [50, 80])
def test_a_long_derivation_fits_the_width_and_loses_no_step(suffixes, width):
    drawn = derivation_text(word("ev", *((f"s{n}", f"possessive{n}") for n in range(suffixes))), width)
    assert max(map(text_width, drawn.split("\n"))) <= width
    assert drawn.count("-<") == suffixes
    assert {f"s{n}" for n in range(suffixes)} <= set(drawn.split())


def test_a_unary_step_shows_its_name():
    root = word("ev")
    raised = Derivation(atom("NP"), root.lf, "bare-noun", (root,))
    assert derivation_text(raised).split("\n")[-2:] == ["--bare-noun", " NP : !ev"]


def test_a_word_cannot_move_the_cursor():
    assert "\x1b" not in derivation_text(word("a\x1b[2Jb", ("ler", "plu")))


def test_html_keeps_markup_as_text():
    tree = ElementTree.fromstring(derivation_html(word("<script>", ("&amp;", "plu"))))
    assert [cell.text for cell in tree[:2]] == ["<script>", "&amp;"]
    assert {element.tag for element in tree.iter()} == {"div", "code"}


def test_json_is_the_tree():
    tree = json.loads(json.dumps(derivation_json(word("ev", ("ler", "plu")))))
    assert (tree["rule"], tree["lf"]) == ("<", "(!plu !ev)")
    assert [child["form"] for child in tree["children"]] == ["ev", "ler"]


def test_drawing_loads_no_heavy_library():
    code = (
        "import sys, ccglab_bridge.views.derivations, ccglab_bridge.views.tables;"
        "print({'rich', 'numpy', 'jinja2', 'matplotlib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
