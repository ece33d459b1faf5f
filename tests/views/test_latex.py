import shutil
import subprocess

import pytest

from ccglab_bridge.ccg.parser import Parser
from ccglab_bridge.evaluation.table import Table
from ccglab_bridge.formats.notation import read_words
from ccglab_bridge.formats.source import grammar_from_source
from ccglab_bridge.views.blocks import blocks_latex
from ccglab_bridge.views.latex import latex_escape

GRAMMAR = r"""
"[50%_a\\b]" n := N[case=?c,a_b=x] : !"$#&{~^";
ığİşçöü x := NP\*N : \x.!a_b x;
geldi v := (S\^NP)/+PP : \y\x.!go y x;
eve p := PP : !ev;
(lift_1) NP : lf --> S/(S\NP) : \lf\p.p lf;
"""


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("<script>", r"\textless{}script\textgreater{}"),
        ("50%_a\\b", r"50\%\_a\textbackslash{}b"),
        ("=1+1", "=1+1"),
        ("a--b", r"a-\kern0pt{}-b"),
        ("s\u0327ık", "şık"),
        ("kṛṣ", r"k\d{r}\d{s}"),
    ],
)
def test_text_stays_text(text, latex):
    assert latex_escape(text) == latex


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_pdflatex_compiles_derivations_and_tables_of_any_text(tmp_path, caplog):
    parse = Parser(grammar_from_source(GRAMMAR)).parse(read_words(r'"[50%_a\\b]" ığİşçöü geldi eve'))
    words = ["[a]", "*b", r"\undefined", "%", "a&b", "дом", "学", "ệ", "_\u0301", "\n\n"]
    latin = [chr(code) for code in range(0x180)]
    tables = [Table(["[#]"], [[word] for word in each], "100%", "a_b") for each in (words, latin)]
    (tmp_path / "page.tex").write_text(blocks_latex([parse.meanings[0].derivation, *tables]), "utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "page.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    assert "Overfull" not in done.stdout
    assert "compile with lualatex or xelatex" in caplog.text
