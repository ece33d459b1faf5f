"""One word's story, and one entry's."""

from collections.abc import Sequence

from ccglab_bridge.evaluation.records import WordRecord
from ccglab_bridge.evaluation.table import Cell, Table
from ccglab_bridge.experiments.stories import EntryStory, WordStory
from ccglab_bridge.formats.notation import lf_text, read_lf
from ccglab_bridge.views.blocks import Block, left_out
from ccglab_bridge.views.lexicons import entries_table, item_json
from ccglab_bridge.wording import counted


def splits_table(record: WordRecord, tested: bool, limit: int | None = None) -> Table:
    """The kept splits first. A test word's split is chosen by its mean cosine, so that is shown too."""
    rows = [
        (
            "-".join(split.segments),
            " ".join("none" if cosine is None else f"{cosine:.2f}" for cosine in split.cosines),
            *([split.mean] if tested else []),
            ("chosen" if tested else "kept") if split.kept else split.reason,
        )
        for split in sorted(record.splits, key=lambda split: not split.kept)[:limit]
    ]
    columns = ("Split", "Cosines", *(["Mean"] if tested else []), "Outcome")
    return Table(columns, rows, "Candidate splits", left_out(len(record.splits), limit), digits=3)


def all_splits_table(stories: Sequence[WordStory]) -> Table:
    """The splits of one word under each of its meanings."""
    rows = [(story.record.lf, *row) for story in stories for row in splits_table(story.record, False).rows]
    return Table(("Meaning", "Split", "Cosines", "Outcome"), rows)


def _verdict(story: WordStory) -> str:
    record = story.record
    if not story.tested:
        kept = sum(split.kept for split in record.splits)
        return f"{kept:,} of {counted(len(record.splits), 'split')} kept." if record.splits else ""
    if record.correct:
        return "The right meaning ranks first."
    place = f"; the right meaning ranks number {record.rank}" if record.rank else ""
    return f"Wrong: {record.error or 'another meaning ranks first'}{place}."


def word_blocks(story: WordStory, limit: int | None = None) -> list[Block]:
    """`limit` shortens the entries. Every split is shown."""
    record, gold = story.record, read_lf(story.record.lf)
    role = "test" if story.tested else "training"
    blocks: list[Block] = [f"{record.word}: a {role} word that means {record.lf}. {_verdict(story)}".strip()]
    if record.splits:
        blocks.append(splits_table(record, story.tested))
    if story.entries:
        title = "Entries for its segments" if story.tested else "Entries that it produced, as trained"
        blocks.append(entries_table(story.entries, title, limit))
    rows: list[tuple[Cell, ...]] = []
    for parse in story.parses:
        segments = " ".join(word.text for word in parse.words)
        rows += [
            (
                "" if rank else segments,
                meaning.lf,
                meaning.score,
                meaning.probability,
                "right" * (meaning.lf == gold),
            )
            for rank, meaning in enumerate(parse.meanings)
        ] or [(segments, "no parse", None, None, "")]
    if rows:
        blocks.append(Table(("Segments", "Meaning", "Score", "Probability", ""), rows, "Ranked meanings"))
    firsts = [parse.meanings[0] for parse in story.parses if parse.meanings]
    if firsts:
        shown = max(firsts, key=lambda meaning: (meaning.lf == gold, meaning.probability))
        blocks.append(shown.derivation)
    return blocks


def word_json(story: WordStory) -> dict[str, object]:
    record = story.record
    verdict = {"correct": record.correct, "error": record.error or None} if story.tested else {}
    return {
        "word": record.word,
        "lemma": record.lemma,
        "set": "test" if story.tested else "train",
        "lf": str(read_lf(record.lf)),
        **verdict,
        "splits": [split.to_json() | {"reason": split.reason or ""} for split in record.splits],
        "entries": [item_json(entry) for entry in story.entries],
        "meanings": [
            {
                "input": " ".join(w.text for w in parse.words),
                "lf": str(each.lf),
                "probability": each.probability,
            }
            for parse in story.parses
            for each in parse.meanings
        ],
    }


def influences_table(story: EntryStory) -> Table:
    return Table(
        ("Word", "Meaning", "Change"), [(i.word, i.lf, i.change) for i in story.influences], digits=4
    )


def entry_blocks(story: EntryStory, limit: int | None = None) -> list[Block]:
    entry = story.entry
    blocks: list[Block] = [
        f"Entry {entry.key}, {entry.form.text} := {entry.category} : {lf_text(entry.lf)}, "
        f"went from {story.untrained_weight:z.3f} to {entry.weight:z.3f}."
    ]
    raised = [each for each in story.influences if each.change > 0]
    lowered = [each for each in reversed(story.influences) if each.change < 0]
    for verb, side in (("Raised", raised), ("Lowered", lowered)):
        if not side:
            blocks.append(f"No training word {verb.lower()} it.")
            continue
        title = f"{verb} by {counted(len(side), 'word')}, {sum(each.change for each in side):+.3f} in all"
        rows = [(each.word, read_lf(each.lf), each.change) for each in side[:limit]]
        blocks.append(Table(("Word", "Meaning", "Change"), rows, title, left_out(len(side), limit), digits=4))
    return blocks


def entry_json(story: EntryStory) -> dict[str, object]:
    words = [{"word": i.word, "lf": str(read_lf(i.lf)), "change": i.change} for i in story.influences]
    return {**item_json(story.entry), "untrained_weight": story.untrained_weight, "words": words}
