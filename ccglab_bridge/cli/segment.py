"""`ccglab-bridge segment`."""

from pathlib import Path

import click

from ccglab_bridge.cli.console import echo_json
from ccglab_bridge.cli.options import PATH, columns_option, number, scheme_option
from ccglab_bridge.data.schemes import scheme_path
from ccglab_bridge.data.tables import write_table
from ccglab_bridge.evaluation.records import WordRecord
from ccglab_bridge.files import refuse_overwrite
from ccglab_bridge.learners.morphogenlex.segment import THRESHOLD
from ccglab_bridge.learners.morphogenlex.stages import segment, segmented_rows


@click.command("segment")
@click.argument("table", type=PATH)
@click.option("--vectors", required=True, type=PATH, help="word2vec text or binary, or fastText .vec.")
@click.option("-o", "--output", "--out", type=PATH, metavar="FILE", help="Write a table for genlex.")
@click.option(
    "--threshold", default=THRESHOLD, show_default=True, type=click.FloatRange(-1, 1), callback=number
)
@click.option("--like", type=PATH, metavar="TABLE", help="A segmented training table; see above.")
@scheme_option
@columns_option
@click.option(
    "--format",
    "style",
    default="text",
    type=click.Choice(["text", "json"]),
    help="json prints every split with its cosines, and why it was dropped.",
)
def command(
    table: Path,
    vectors: Path,
    output: Path | None,
    threshold: float,
    like: Path | None,
    scheme: str | None,
    columns: str | None,
    style: str,
) -> None:
    """Segment the words of a table with word vectors.

    TABLE holds a lemma, a form and tags on each row. A split is kept if it has a suffix for every
    function and passes the threshold at every boundary (Algorithm 1 of Üstün 2017).
    With --like, each word instead gets the one split with the best mean cosine (equation 6.1), among
    those made of the training table's suffixes.
    """
    if output:
        refuse_overwrite(output, [table, vectors, scheme_path(scheme), *([like] if like else [])])
    judged = segment(table, vectors, scheme, threshold, like, columns)
    if output:
        write_table(segmented_rows(judged), output)
    if style == "json":
        for word, splits in judged:
            echo_json(WordRecord.of(word, splits).to_json())
    elif not output:
        for word, splits in judged:
            kept = " ".join("-".join(split.segments) for split in splits if split.kept)
            click.echo(f"{word.form}\t{kept or '(no split is kept)'}")
