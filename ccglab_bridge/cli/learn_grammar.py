"""`ccglab-bridge learn` on sentences with their meanings."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from ccglab_bridge.cli.options import grammar_file
from ccglab_bridge.engines.supervision import pair_name
from ccglab_bridge.errors import in_file
from ccglab_bridge.files import refuse_overwrite
from ccglab_bridge.formats.ccglab_files import (
    GRAMMAR_SUFFIXES,
    SUPERVISION_SUFFIXES,
    read_pairs,
    suffix_of,
    write_grammar,
)
from ccglab_bridge.formats.source import item_text
from ccglab_bridge.wording import counted

logger = logging.getLogger(__name__)

whole_words_option = click.option(
    "--whole-words", is_flag=True, help="Supervision: look for no stems and affixes."
)


def is_supervision(path: Path) -> bool:
    return path.name.lower().endswith(SUPERVISION_SUFFIXES)


def learn_sentences(
    sources: Sequence[Path], output: Path, whole_words: bool, lexicon: Path | None = None, **for_tables: Any
) -> None:
    """Write the grammar. The entries that a seed gained go to standard output."""
    from ccglab_bridge.learners.sentences.learn import learn_grammar

    if given := [name for name, value in for_tables.items() if value is not None]:
        raise click.UsageError(f"--{given[0]} is for a word table, not for supervision")
    suffix_of(output, GRAMMAR_SUFFIXES)
    seed = lexicon and grammar_file(lexicon)
    refuse_overwrite(output, [*sources, *filter(None, [seed])])
    origins = [(source, pair) for source in sources for pair in read_pairs(source)]
    with in_file(sources[0]):
        learned = learn_grammar([pair for _, pair in origins], seed, not whole_words)
    write_grammar(learned.grammar, output)
    for item in learned.added if seed else ():
        click.echo(item_text(item))
    if learned.unexplained:
        lines = [
            f"  {origins[each.index][0]}, {pair_name(each.pair, each.index)}: {each.reason}"
            for each in learned.unexplained
        ]
        logger.warning(
            "%s", "\n".join([f"{len(lines):,} of {len(origins):,} pairs are not explained", *lines])
        )
    entries, pairs = counted(len(learned.added), "entry", "entries"), counted(len(origins), "pair")
    logger.info("Learned %s from %s into %s", entries, pairs, output)
