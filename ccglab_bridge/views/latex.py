"""Text, categories and logical forms in LaTeX, and a document that plain pdflatex compiles."""

import logging
import math
import re
import unicodedata
from collections.abc import Iterable
from functools import cache

from ccglab_bridge.ccg.categories import FORWARD, Atom, Category, Functor
from ccglab_bridge.ccg.terms import Term, constants
from ccglab_bridge.formats.notation import lf_text, read_lf
from ccglab_bridge.views.terminal import printable

logger = logging.getLogger(__name__)

_SPECIAL = {
    **{letter: "\\" + letter for letter in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "'": r"\textquotesingle{}",
    "`": r"\textasciigrave{}",
    # After a row's `\\`, a bare bracket or star would be read as its argument.
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "λ": r"\ensuremath{\lambda}",
    "−": r"\ensuremath{-}",
    "∅": r"\ensuremath{\emptyset}",
    "≥": r"\ensuremath{\geq}",
    "≤": r"\ensuremath{\leq}",
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328\u0331",
        "`'^~=u.\"rHvdckb",
        strict=True,
    )
)
_LETTER_WITH_MARKS = re.compile(r".[\u0300-\u036f]*", re.DOTALL)
_LIGATURE = re.compile(r"([-,])(?=\1)")
_LF_TOKEN = re.compile(r"""!?"(?:\\.|[^"\\])*"|!?\|(?:\\.|[^|\\])*\||[^\s().\\]+|.""", re.DOTALL)
_MODALITIES = {"": "", "^": r"_{\diamond}", "+": r"_{\times}", "*": r"_{\star}"}

_PREAMBLE = r"""\documentclass{article}
\usepackage{iftex,graphicx,longtable}
\ifPDFTeX
  \usepackage[T1]{fontenc}
  \IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
%s\else
  \usepackage{fontspec}
  %% Name any font that has your script.
  \IfFontExistsTF{DejaVu Serif}{\setmainfont{DejaVu Serif}}{}
\fi
\addtolength{\textwidth}{125pt}\addtolength{\oddsidemargin}{-62pt}
\addtolength{\textheight}{90pt}\addtolength{\topmargin}{-50pt}
\setlength{\parindent}{0pt}
\setlength{\parskip}{\bigskipamount}
\begin{document}
"""
LATEX_CLOSING = r"\end{document}"


def _pdflatex_has(letter: str) -> bool:
    return (letter <= "ž" and letter not in "ĦħĸĿŀŉŦŧ") or letter in "ȘșȚț–—‘’“”„…€→"


@cache
def _escape_letter(letter: str) -> str:
    if letter in _SPECIAL:
        return _SPECIAL[letter]
    if all(map(_pdflatex_has, letter)):
        return letter
    base, *marks = list(unicodedata.normalize("NFD", letter))
    text = _SPECIAL.get(base, base)
    if not (_pdflatex_has(base) and all(mark in _ACCENTS for mark in marks)):
        return text + "".join(marks) if base in _SPECIAL else letter
    for mark in marks:
        text = f"\\{_ACCENTS[mark]}{{{text}}}"
    return text


def latex_escape(text: str) -> str:
    """LaTeX that prints exactly `text`."""
    letters = _LETTER_WITH_MARKS.findall(unicodedata.normalize("NFC", printable(text)))
    return _LIGATURE.sub(r"\1\\kern0pt{}", "".join(map(_escape_letter, letters)))


def _italic(text: str) -> str:
    return rf"\textit{{{latex_escape(text)}}}"


def _slash(functor: Functor) -> str:
    slash = "/" if functor.direction == FORWARD else r"\backslash"
    return f"{{{slash}{slash}}}" if functor.lexical else f"{{{slash}}}{_MODALITIES[functor.modality]}"


def category_math(category: Category, inner: bool = False) -> str:
    """A category for math mode, with features and modalities as subscripts."""
    if isinstance(category, Functor):
        text = (
            category_math(category.result, True) + _slash(category) + category_math(category.argument, True)
        )
        return f"({text})" if inner else text
    if isinstance(category, Atom) and category.features:
        features = ",".join(f"{name}={value}" for name, value in category.features)
        return rf"{_italic(str(category.name))}_{{\mbox{{\scriptsize {latex_escape(features)}}}}}"
    return _italic(str(category))


def _filled(pieces: Iterable[tuple[int, str]], width: float) -> list[str]:
    """Pieces, each with its length, in lines of at most `width`."""
    lines, room = [""], width
    for length, piece in pieces:
        if length > room and lines[-1]:
            lines.append("")
            room = width
        lines[-1] += piece
        room -= length
    return lines


def _category_pieces(category: Category, before: str = "", after: str = "") -> list[tuple[int, str]]:
    if not isinstance(category, Functor):
        return [(len(str(category)) + 2, before + category_math(category) + after)]
    first, second = (isinstance(part, Functor) for part in (category.result, category.argument))
    return [
        *_category_pieces(category.result, before + "(" * first, ")" * first),
        *_category_pieces(category.argument, _slash(category) + "(" * second, ")" * second + after),
    ]


def category_lines(category: Category, width: int) -> list[str]:
    """`category_math` in lines of about `width` characters, broken before slashes."""
    return (
        [category_math(category)]
        if len(str(category)) <= width
        else _filled(_category_pieces(category), width)
    )


def lf_lines(term: Term, width: float) -> list[str]:
    """`lf_math` in lines of about `width` characters, broken at spaces."""

    def show(token: str) -> str:
        if token.startswith(("!", '"')):
            (constant,) = constants(read_lf(token))
            return _italic(constant.name.text) + r"\mkern1mu'"
        return {"\\": r"\lambda", " ": r"\:", "(": "(", ")": ")", ".": "."}.get(token) or _italic(token)

    words: list[list[str]] = [[]]
    for token in _LF_TOKEN.findall(lf_text(term)):
        words += [[]] * (token == " ")
        words[-1].append(token)
    return _filled(((len("".join(word)), "".join(map(show, word))) for word in words), width)


def lf_math(term: Term) -> str:
    """A logical form for math mode, with lambdas, and constants primed as in the CCG literature."""
    return lf_lines(term, math.inf)[0]


def fitted(box: str) -> str:
    """`box`, shrunk if it is wider than the line. Needs `graphicx`."""
    return "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%\n" + box + "}"


def latex_document(bodies: Iterable[str]) -> str:
    """A whole document with each body as a paragraph."""
    text = "\n\n".join(bodies)
    return latex_opening(text) + (text or r"\mbox{}") + "\n" + LATEX_CLOSING


def latex_opening(text: str) -> str:
    """The start of a document whose body has only the letters of `text`.

    pdflatex has only Latin letters: it prints any other as its code point, and this function warns.
    lualatex and xelatex set the same file in full, given a font that has the script.
    """
    missing = sorted(letter for letter in set(text) if not _pdflatex_has(letter))
    if missing:
        logger.warning(
            "pdflatex has no %s and will print code points; compile with lualatex or xelatex.",
            " ".join(missing[:8]),
        )
    stand_ins = "".join(
        f"  \\DeclareUnicodeCharacter{{{code:04X}}}{{{{\\tiny[U+{code:04X}]}}}}\n"
        for code in map(ord, missing)
    )
    return _PREAMBLE % stand_ins
