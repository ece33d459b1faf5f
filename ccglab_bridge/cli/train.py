"""`ccglab-bridge train`."""

import logging
from pathlib import Path
from typing import Any

import click

from ccglab_bridge.ccg.z_scores import z_score
from ccglab_bridge.cli.grammar_options import ccglab_option, grammar_output, switched, switches
from ccglab_bridge.cli.options import PATH, grammar_file, number
from ccglab_bridge.engines.choose import choose_engine
from ccglab_bridge.engines.protocol import Settings
from ccglab_bridge.errors import InputError
from ccglab_bridge.files import refuse_overwrite
from ccglab_bridge.formats.ccglab_files import (
    read_grammar,
    read_pairs,
    write_grammar,
)
from ccglab_bridge.views.passes import PassPrinter

logger = logging.getLogger(__name__)

_CCGLAB_ONLY = ("alpha0", "c", "beam", "beam_exponent", "extrapolate")


@click.command()
@click.argument("grammar", type=PATH)
@click.argument("supervision", type=PATH)
@grammar_output
@click.option("--engine", type=click.Choice(["python", "ccglab", "auto"]), help="[default: python]")
@click.option(
    "--estimator",
    type=click.Choice(["likelihood", "ccglab"]),
    help="[default: ccglab with its engine or one of its options, else likelihood]",
)
@click.option("--iterations", type=int, help="Passes (ccglab: 5) or most L-BFGS steps (likelihood: 200).")
@click.option("--alpha0", type=float, help="ccglab: the learning rate.  [default: 0.1]")
@click.option("--c", type=float, help="ccglab: the learning rate's decay.  [default: 0.1]")
@click.option("--beam", is_flag=True, default=None, help="ccglab: keep only the best derivations.")
@click.option("--beam-exponent", type=float, help="ccglab: keep D^this of D derivations.  [default: 0.9]")
@click.option("--extrapolate", is_flag=True, default=None, help="ccglab 7.3: extrapolate from four passes.")
@click.option("--l2", type=float, help="likelihood: the penalty for moving a weight.  [default: 0.1]")
@click.option(
    "--z-score", "z_all", is_flag=True, help="First turn the weights into z-scores, as for training again."
)
@click.option("--z-score-per-form", "z_per_form", is_flag=True, help="The same, among each form's entries.")
@click.option(
    "--cutoff", type=float, callback=number, metavar="Z", help="First z-score, and drop the entries below Z."
)
@click.option(
    "--trace", is_flag=True, help="Print how well each pass fits, and the weights that it moved most."
)
@ccglab_option
@switches
def command(
    grammar: Path,
    supervision: Path,
    output: Path,
    engine: str | None,
    ccglab_home: str | None,
    z_all: bool,
    z_per_form: bool,
    cutoff: float | None,
    trace: bool,
    **options: Any,
) -> None:
    """Train the weights of GRAMMAR on the pairs in SUPERVISION (.supervision or .sup).

    With --iterations 0, it only z-scores and cuts off.
    """
    grammar = grammar_file(grammar)
    refuse_overwrite(output, [grammar, supervision])
    given = {
        name: value
        for name in ("iterations", "l2", *_CCGLAB_ONLY)
        if (value := options.pop(name)) is not None
    }
    if "beam_exponent" in given:
        given["beam"] = True
    engine = engine or ("python" if ccglab_home is None else "ccglab")
    for_ccglab = [f"--{name.replace('_', '-')}" for name in _CCGLAB_ONLY if name in given]
    for_ccglab += ["--engine ccglab"] * (engine == "ccglab")
    for_ccglab += ["--estimator ccglab"] * (options["estimator"] == "ccglab")
    for_likelihood = ["--estimator likelihood"] * (options["estimator"] == "likelihood")
    for_likelihood += ["--l2"] * ("l2" in given)
    if for_ccglab and for_likelihood:
        raise click.UsageError(f"{for_ccglab[0]} does not go with {for_likelihood[0]}")
    if z_all and z_per_form:
        raise click.UsageError("--z-score does not go with --z-score-per-form")
    trainer = choose_engine("python" if for_likelihood else engine, ccglab_home)
    options["estimator"] = "ccglab" if for_ccglab or trainer.name == "ccglab" else "likelihood"
    options["version"] = options["version"] or trainer.version
    untrained, pairs = read_grammar(grammar), read_pairs(supervision)
    if z_all or z_per_form or cutoff is not None:
        untrained = z_score(untrained, z_per_form, cutoff)
    try:
        settings = Settings(switched(untrained.scoring, **options), **given)
    except InputError as error:
        raise click.UsageError(str(error)) from None
    logger.info(
        "Training %s entries on %s pairs: %s engine, %s estimator, CCGlab %s's rules",
        f"{len(untrained.items):,}",
        f"{len(pairs):,}",
        trainer.name,
        settings.scoring.estimator,
        settings.scoring.version,
    )
    tracer = PassPrinter(untrained, pairs, click.echo) if trace else None
    write_grammar(trainer.train(untrained, pairs, settings, tracer), output)
    logger.info("Wrote %s", output)
