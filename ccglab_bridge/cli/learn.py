"""`ccglab-bridge learn`."""

import logging
from pathlib import Path
from typing import Any

import click

from ccglab_bridge.cli.learn_grammar import is_supervision, learn_sentences, whole_words_option
from ccglab_bridge.cli.options import PATH, columns_option, force_option, number
from ccglab_bridge.errors import InputError, in_file
from ccglab_bridge.files import refuse_overwrite
from ccglab_bridge.learners.registry import LEARNERS

logger = logging.getLogger(__name__)


def _method_options(method: str, given: dict[str, Any]) -> dict[str, Any]:
    from ccglab_bridge.data.tables.lemma_lists import read_lemmas
    from ccglab_bridge.learners.store import is_model, load_model

    options = {name: value for name, value in given.items() if value is not None}
    for name in options:
        if name not in LEARNERS[method].options:
            owners = " or ".join(other for other, learner in LEARNERS.items() if name in learner.options)
            raise click.UsageError(f"--{name} goes with --method {owners}")
    if "vectors" in LEARNERS[method].required and "vectors" not in options:
        raise click.UsageError(f"--method {method} needs --vectors; `ccglab-bridge embed` trains them")
    if "engine" in options:
        from ccglab_bridge.engines.choose import choose_engine

        options["engine"] = choose_engine(options["engine"])
    if "lexicon" in options and is_model(name := str(options["lexicon"])) and not options["lexicon"].exists():
        options["lexicon"] = load_model(name)
    if "lemmas" in options:
        options["lemmas"] = read_lemmas(options["lemmas"])
    return options


def _learn_words(
    table: Path, output: Path, method: str, columns: str | None, force: bool, given: dict[str, Any]
) -> None:
    from ccglab_bridge.cli.sentences import holds_sentences, learned_from_sentences
    from ccglab_bridge.data.tables import read_table
    from ccglab_bridge.learners.learn import learn
    from ccglab_bridge.learners.model_folder import check_destination
    from ccglab_bridge.learners.store import save_model

    options = _method_options(method, given)
    inputs = [table, *(path for path in given.values() if isinstance(path, Path))]
    refuse_overwrite(output, inputs)
    for path in inputs:
        if output.resolve() in path.resolve().parents:
            raise InputError(f"holds the input {path}; choose another output name", output)
    check_destination(output, force)
    if holds_sentences([table], method):
        save_model(learned_from_sentences([table], options), output, force)
        return
    rows = read_table(table, columns, announce=True)
    with in_file(table):
        model = learn(rows, method, **options)
    save_model(model, output, force)
    logger.info(
        "Learned a %s model from %s rows (%s lemmas, %s tag bundles) into %s",
        method,
        f"{model.learned.rows_used or len(rows):,}",
        *(f"{len(each):,}" for each in (model.spelling.lemmas, model.bundles)),
        output,
    )


@click.command("learn")
@click.argument("table", type=PATH)
@click.option(
    "-o",
    "--output",
    "--out",
    required=True,
    type=PATH,
    metavar="MODEL",
    help="The folder or grammar file to write.",
)
@click.option("--method", default="lattice", show_default=True, type=click.Choice(list(LEARNERS)))
@click.option("--vectors", type=PATH, help="morphogenlex: word2vec vectors, text or binary.")
@click.option("--scheme", help="All but lattice: a tag scheme, by name or TOML file. [default: turkish]")
@click.option(
    "--threshold",
    type=click.FloatRange(-1, 1),
    callback=number,
    help="morphogenlex: the least cosine. [default: 0.25]",
)
@click.option("--engine", type=click.Choice(["auto", "ccglab", "python"]), help="morphogenlex: who trains.")
@click.option(
    "--passes", type=click.IntRange(1), help="morpheme, syllable: passes over the table. [default: 3]"
)
@click.option(
    "--lexicon",
    type=PATH,
    help="lattice: a model to extend. morpheme, syllable, supervision: a grammar or model to start from.",
)
@click.option("--lemmas", type=PATH, metavar="FILE", help="lattice: a dictionary, one lemma a line.")
@click.option("--vowels", metavar="LETTERS", help="syllable: the vowels. [default: those of Turkish]")
@columns_option
@force_option
@whole_words_option
def command(
    table: Path, output: Path, method: str, columns: str | None, force: bool, whole_words: bool, **given: Any
) -> None:
    """Learn a model from a word table, a treebank or glossed text.

    TABLE has a lemma, a form and tags on each row, as in UniMorph, or is CoNLL-U, Toolbox or FLEx.
    A fourth column may hold segments, such as ev-ler-de; --method morpheme needs it, and lattice obeys it.

    From a .supervision file of sentences and their meanings, learn a grammar file instead: -o OUT.ccg.
    --lexicon is then a list of names, or a grammar that lacks some words; what it gains is printed.
    """
    if is_supervision(table):
        chosen = None if method == "lattice" else method
        learn_sentences([table], output, whole_words, method=chosen, columns=columns, **given)
        return
    if whole_words:
        raise click.UsageError("--whole-words is for supervision, not for a word table")
    _learn_words(table, output, method, columns, force, given)
