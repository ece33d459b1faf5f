"""Leipzig glosses under their words: for the terminal, as HTML, and as gb4e's examples in LaTeX."""

import re
import tempfile
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from html import escape
from typing import NamedTuple

from ccglab_bridge.data.sentences.glosses import is_label, is_punctuation
from ccglab_bridge.data.sentences.values import Sentence
from ccglab_bridge.views.latex import LATEX_CLOSING, latex_escape, latex_opening
from ccglab_bridge.views.terminal import pad, paragraph, printable, text_width

_UNSURE = "(?)"
_GAP = "  "
_WORD_SIGNS = frozenset("%‰&§+°")
_GLOSS_PARTS = re.compile(r"([-=.:()])")

_HTML_OPENING = """<!DOCTYPE html>
<html>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Glossed text</title>
<style>
:root { color-scheme: light dark; }
body { font: 1.05rem/1.35 serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem; }
li { margin-bottom: 1.5rem; }
p { margin: 0; }
.word { display: inline-flex; flex-direction: column; margin: 0 1em .5em 0; vertical-align: top; }
.form { font-style: italic; }
.label { font-variant-caps: all-small-caps; }
.unsure .gloss { background: #fc04; text-decoration: underline dotted; }
</style>
</head>
<body>
<ol>
"""
# A small TeX has no gb4e, so the document brings the three commands that it uses.
_GB4E = r"""\IfFileExists{gb4e.sty}{\usepackage{gb4e}\noautomath}{}
\ifdefined\glll\else
  \newenvironment{exe}{\list{(\arabic{ex})}{\raggedright\lineskip=1ex}}{\endlist}
  \newcounter{ex}\newcommand{\ex}{\stepcounter{ex}\item}\newcommand{\glt}{\par\nopagebreak}
  \def\glll#1\\#2\\#3\\{\stackwords#1\relax{}\\#2{}\\#3{}\\}
  \def\stackwords#1#2\\#3#4\\#5#6\\{\ifx\relax#1\else
    \leavevmode\vtop{\hbox{\strut#1}\hbox{\strut#3}\hbox{\strut#5}} \stackwords#2\\#4{}\\#6{}\\\fi}
\fi
"""


class _Column(NamedTuple):
    form: str
    morphemes: str
    gloss: str
    unsure: bool


def _columns(sentence: Sentence) -> list[_Column]:
    """Punctuation stands in the first line only, with the word that it is written against."""
    columns: list[_Column] = []
    touching = False
    for form, reading, space_after, _, unsure in sentence.words:
        silent = is_punctuation(form) and is_punctuation(reading.gloss) and not _is_read_out(form)
        column = (
            _Column(form, "", "", False)
            if silent
            else _Column(form, reading.morphemes, reading.gloss, unsure)
        )
        if touching and (silent or not columns[-1].gloss):
            before = columns.pop()
            column = (before if silent else column)._replace(form=before.form + form)
        columns.append(column)
        touching = not space_after
    return columns


def _is_read_out(mark: str) -> bool:
    return mark in _WORD_SIGNS or unicodedata.category(mark[0]) == "Sc"


def _with_labels(gloss: str, plain: Callable[[str], str], label: Callable[[str], str]) -> str:
    return "".join((label if is_label(part) else plain)(part) for part in _GLOSS_PARTS.split(gloss))


def aligned_text(sentence: Sentence, width: int) -> str:
    """Words, morphemes and glosses in columns that wrap together. `(?)` marks a gloss to check."""
    blocks: list[list[list[str]]] = []
    room = 0
    for form, morphemes, gloss, unsure in _columns(sentence):
        cells = [printable(cell) for cell in (form, morphemes, gloss + _UNSURE * unsure)]
        size = max(map(text_width, cells))
        if size > room or not blocks:
            blocks.append([])
            room = width
        blocks[-1].append([pad(cell, size) for cell in cells])
        room -= size + len(_GAP)
    shown = [
        "\n".join(_GAP.join(line).rstrip() for line in zip(*block, strict=True)).rstrip() for block in blocks
    ]
    return "\n\n".join(shown) + (
        "\n" + paragraph(f"‘{sentence.translation}’", width) if sentence.translation else ""
    )


def html_page(sentences: Iterable[Sentence]) -> Iterator[str]:
    yield _HTML_OPENING
    for sentence in sentences:
        translation = f'<p dir="auto">‘{escape(sentence.translation)}’</p>' if sentence.translation else ""
        yield f'<li><p dir="auto">{"".join(map(_html_word, _columns(sentence)))}</p>{translation}</li>\n'
    yield "</ol>\n</body>\n</html>\n"


def _html_word(column: _Column) -> str:
    gloss = _with_labels(column.gloss, escape, lambda label: f'<span class="label">{escape(label)}</span>')
    kind = 'class="word unsure" title="The model is unsure of this word"' if column.unsure else 'class="word"'
    return (
        f'<span {kind}><span class="form">{escape(column.form)}</span> '
        f'<span>{escape(column.morphemes)}</span> <span class="gloss">{gloss}</span></span> '
    )


def latex_examples(sentences: Iterable[Sentence]) -> Iterator[str]:
    """A whole document. Its opening depends on the letters used, so the examples wait on disk."""
    letters: set[str] = set()
    with tempfile.TemporaryFile("w+", encoding="utf-8") as examples:
        for example in map(_latex_example, sentences):
            letters.update(example)
            examples.write(example)
        yield latex_opening("".join(letters)).replace(r"\begin{document}", _GB4E + r"\begin{document}")
        examples.seek(0)
        yield from examples if letters else ["\\mbox{}\n"]
    yield LATEX_CLOSING + "\n"


def _latex_example(sentence: Sentence) -> str:
    def small_capitals(label: str) -> str:
        return rf"\textsc{{{latex_escape(label.lower())}}}" if label.isascii() else latex_escape(label)

    cells = [
        (
            rf"\textit{{{latex_escape(form)}}}",
            latex_escape(morphemes),
            _with_labels(gloss, latex_escape, small_capitals) + _UNSURE * unsure,
        )
        for form, morphemes, gloss, unsure in _columns(sentence)
    ]
    lines = "".join(" ".join(f"{{{cell}}}" for cell in line) + " \\\\\n" for line in zip(*cells, strict=True))
    translation = f"\\glt `{latex_escape(sentence.translation)}'\n" if sentence.translation else ""
    return f"\\begin{{exe}}\n\\ex\n\\glll {lines}{translation}\\end{{exe}}\n\n"
