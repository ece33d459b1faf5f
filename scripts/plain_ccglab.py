"""CCGlab with none of our driver: it loads our files, trains and saves, as its manual describes."""

import subprocess
from collections.abc import Sequence
from pathlib import Path

from ccglab_bridge.ccg.grammar import Grammar, Pair
from ccglab_bridge.ccg.names import Name, escaped
from ccglab_bridge.ccg.rules import uses_normal_form
from ccglab_bridge.engines.ccglab.install import Install
from ccglab_bridge.formats.ccglab_files import read_grammar, write_grammar, write_pairs
from ccglab_bridge.formats.tokens import name_token


def _lisp_string(text: str | Path) -> str:
    return escaped(str(text), '"')


def _timed(form: str) -> str:
    """Prints the value of `form` if it is a count, then its CPU seconds; the wall clock is too coarse."""
    seconds = "(/ (- (get-internal-run-time) start) 1.0 internal-time-units-per-second)"
    report = f'(format t "~%~A ~F~%" (if (integerp value) value "-") {seconds})'
    return f"(let* ((start (get-internal-run-time)) (value {form})) {report})"


def _command(install: Install, grammar: Grammar, folder: Path, forms: Sequence[str]) -> list[str]:
    write_grammar(grammar, folder / ("job.ind" if install.version == "3.4" else "job.ccg.lisp"))
    start = [
        "(setf sb-ext:*default-external-format* :utf-8)",
        # Stands in for the LALR add-on, which only compiles text grammars.
        "(defun make-parser (&rest tables) (declare (ignore tables)) '(defun no-text-parser ()))",
        f"(load {_lisp_string(install.source)})",
        "(reset-globals)",
        f"(assert (load-model {_lisp_string(folder / 'job')}))",
    ]
    options = [part for form in (*start, *forms) for part in ("--eval", form)]
    return ["sbcl", "--dynamic-space-size", "3800", "--disable-ldb", "--non-interactive", *options]


def training_command(
    install: Install, grammar: Grammar, pairs: Sequence[Pair], folder: Path
) -> tuple[list[str], Path]:
    """Write a job into `folder`; the command that trains it with N=5, alpha0=c=0.1, and its output."""
    write_pairs(pairs, folder / "job.sup")
    saved, added = ("trained.ind", "") if install.version == "3.4" else ("trained", ".ccg.lisp")
    forms = [
        f"(load-supervision {_lisp_string(folder / 'job')})",
        _timed('(update-model "job" 5 0.1 0.1)'),
        f"(save-training {_lisp_string(folder / saved)})",
    ]
    return _command(install, grammar, folder, forms), folder / (saved + added)


def parsing_command(
    install: Install, grammar: Grammar, inputs: Sequence[Sequence[Name]], folder: Path, ranked: bool
) -> list[str]:
    """The command with which 7.3 parses `inputs` and prints the number of their derivations.

    With `ranked` it also finds each input's best logical form. Without, it only reduces them all, which
    spares it comparing each with all the others.
    """
    listed = "".join(f"({' '.join(map(name_token, words))})" for words in inputs)
    parse, each = ("ccg-induce", "t") if ranked else ("ccg-deduce", "(beta-normalize-outer (cky-sem cell))")
    count = f"""
        (loop for words in '({listed}) when ({parse} words)
              sum (loop for number from 1 for cell = (list (length words) 1 number)
                        while (gethash cell *cky-hashtable*) count {each}))"""
    switch = f"(setf *nf-parse* {'t' if uses_normal_form(grammar.scoring) else 'nil'})"
    return _command(install, grammar, folder, [switch, _timed(count)])


def _raising_compiler(install: Install) -> str:
    return f"(load {_lisp_string(install.source.with_name('tr-compiler.lisp'))})"


def _raising(grammar: Grammar, name: str | Path) -> str:
    """Every entry is taken for a verb."""
    return f"(tr {_lisp_string(name)} '({' '.join({name_token(entry.tag) for entry in grammar.entries})}))"


def raising_command(install: Install, grammar: Grammar, folder: Path) -> list[str]:
    """The command with which 7.3 loads `grammar`, then derives and merges its type-raising rules."""
    forms = [_raising_compiler(install), _timed(_raising(grammar, folder / "job"))]
    return _command(install, grammar, folder, forms)


def type_raised(install: Install, grammars: Sequence[Grammar], folder: Path) -> list[Grammar]:
    """What 7.3's type-raising compiler makes of each grammar."""
    forms = [_raising_compiler(install)]
    for number, grammar in enumerate(grammars):
        write_grammar(grammar, folder / f"plain{number}.ccg.lisp")
        forms += [_raising(grammar, f"plain{number}"), f'(mergesave-tr "raised{number}")']
    subprocess.run(_command(install, grammars[0], folder, forms), cwd=folder, check=True, capture_output=True)
    return [read_grammar(folder / f"raised{number}.ccg.lisp") for number in range(len(grammars))]
