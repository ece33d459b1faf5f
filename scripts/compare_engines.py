"""Train one job with CCGlab and with the Python engine; show their agreement and times side by side."""

import shutil
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import click

from ccglab_bridge.ccg.derivations import Parse
from ccglab_bridge.ccg.grammar import Grammar, Pair
from ccglab_bridge.ccg.names import literal
from ccglab_bridge.ccg.terms import Const, Term, wrap
from ccglab_bridge.cli.console import reporting
from ccglab_bridge.engines.ccglab.engine import CCGlabEngine
from ccglab_bridge.engines.protocol import Engine, Settings
from ccglab_bridge.engines.python.engine import PythonEngine
from ccglab_bridge.errors import BridgeError
from ccglab_bridge.evaluation.compare import Answers, compare_grammars
from ccglab_bridge.evaluation.table import Table
from ccglab_bridge.formats.ccglab_files import read_grammar, read_pairs
from ccglab_bridge.formats.source import grammar_from_source
from ccglab_bridge.views.blocks import blocks_text
from ccglab_bridge.views.comparisons import comparison_blocks, disagreement

_TOLERANCE = 1e-5
_MOST_RANKED = 500
_ROOTS = ("ev", "el", "ip", "diş", "deniz", "şehir")
_SLOTS = (
    {"ler": "plural"},
    {"im": "my", "in": "your", "imiz": "our", "iniz": "yours"},
    {"de": "locative", "den": "ablative", "e": "dative", "i": "accusative", "in": "genitive"},
)


def example_job() -> tuple[Grammar, list[Pair]]:
    """Turkish nouns. As in MorphoGenLex, each suffix is offered every function of the words it is in."""
    endings: list[list[tuple[str, str]]] = [[]]
    for slot in _SLOTS:
        endings += [[*ending, suffix] for ending in endings for suffix in slot.items()]
    lines = [f"{root} n := N : !{root};" for root in _ROOTS]
    pairs = []
    for number, ending in enumerate(endings[1:]):
        root = _ROOTS[number % len(_ROOTS)]
        forms, functions = zip(*ending, strict=True)
        lines += [
            rf"-{form} aff := N{way}N : \x.!{f} x;" for form in forms for f in functions for way in "/\\"
        ]
        root_lf, *applied = (Const(literal(name)) for name in (root, *functions))
        pairs.append(Pair((literal(root), *(literal(f"-{form}") for form in forms)), wrap(root_lf, applied)))
    return grammar_from_source("\n".join(dict.fromkeys(lines))), pairs


def _best(parse: Parse) -> Term | None:
    return parse.meanings[0].lf if parse.meanings else None


def _run(
    engine: Engine, grammar: Grammar, pairs: list[Pair], settings: Settings
) -> tuple[Grammar, list[Parse], tuple[float, float]]:
    start = time.perf_counter()
    trained = engine.train(grammar, pairs, settings)
    middle = time.perf_counter()
    parses = engine.rank(trained, [pair.words for pair in pairs[:_MOST_RANKED]], best=1)
    return trained, parses, (middle - start, time.perf_counter() - middle)


def _compare(grammar: Grammar, pairs: list[Pair], ccglab: CCGlabEngine) -> None:
    settings = Settings(replace(grammar.scoring, estimator="ccglab", version=ccglab.version))
    a, a_parses, a_times = _run(ccglab, grammar, pairs, settings)
    b, b_parses, b_times = _run(PythonEngine(), grammar, pairs, settings)
    answers = [
        Answers(" ".join(word.text for word in pair.words), pair.lf, _best(one), _best(other))
        for pair, one, other in zip(pairs, a_parses, b_parses, strict=False)
    ]
    comparison = replace(compare_grammars(a, b), answers=answers)
    times = Table(
        ("Seconds", f"A: CCGlab {ccglab.version}", "B: Python", "A / B"),
        [(step, x, y, x / y) for step, x, y in zip(("Training", "Ranking"), a_times, b_times, strict=True)],
        f"{len(grammar.items):,} entries, {len(pairs):,} pairs; the first {len(answers):,} are ranked",
        "CCGlab starts with an empty cache, so its training time includes loading it.",
        digits=3,
    )
    click.echo(blocks_text([times, *comparison_blocks(comparison)], shutil.get_terminal_size().columns))
    if not comparison.agrees_within(_TOLERANCE):
        raise click.ClickException(disagreement(comparison, _TOLERANCE))
    if comparison.disagreements:
        raise click.ClickException("the weights agree, but the best meanings do not")


@click.command(help=__doc__)
@click.argument("job", nargs=-1, metavar="[GRAMMAR SUPERVISION]", type=click.Path(path_type=Path))
@click.option("--ccglab", "home", metavar="DIR", help="CCGlab's folder.  [default: $CCGLAB_HOME]")
@click.option("--plain", is_flag=True, help="Run CCGlab as it stands, without shards.")
def main(job: tuple[Path, ...], home: str | None, plain: bool) -> None:
    if len(job) not in (0, 2):
        raise click.UsageError("give both a grammar and its supervision, or neither")
    try:
        with reporting(), tempfile.TemporaryDirectory() as cache:
            engine = CCGlabEngine(home, cache, plain=plain)
            _compare(*((read_grammar(job[0]), read_pairs(job[1])) if job else example_job()), engine)
    except BridgeError as error:
        raise click.ClickException(str(error)) from None


if __name__ == "__main__":
    main()
