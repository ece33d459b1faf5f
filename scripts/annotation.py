"""The figures of docs/annotation.md: accuracy and CPU time, beside UDPipe 1 where it is installed.

python -m scripts.annotation TRAIN TEST [--udpipe ITERATIONS]
"""

import argparse
import gc
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

import ccglab_bridge as bridge
from ccglab_bridge.data.sentences import sentences_of
from ccglab_bridge.evaluation.annotation import compared
from ccglab_bridge.files import read_text
from ccglab_bridge.learners.context.annotation import annotator
from ccglab_bridge.views.interlinear.scores import annotation_table
from ccglab_bridge.views.tables import table_text

Result = TypeVar("Result")


def timed(work: Callable[[], Result]) -> tuple[Result, float]:
    start = time.process_time()
    return work(), time.process_time() - start


def conllu_sentences(text: str) -> Iterable[bridge.Sentence]:
    return sentences_of(enumerate(text.split("\n"), 1), "text")[1]


def report(name: str, learning: float, annotating: Callable[[], str], words: int) -> str:
    """The second run has every word's candidates at hand, as most of a long text does."""
    output, first = timed(annotating)
    _, again = timed(annotating)
    print(
        f"{name}: learns in {learning:.1f} s; {words / first:,.0f} words a second, then {words / again:,.0f}"
    )
    return output


def run_udpipe(train: Path, test: Path, iterations: int, words: int) -> None:
    from ufal import udpipe

    sentences, sentence, reader = (
        udpipe.Sentences(),
        udpipe.Sentence(),
        udpipe.InputFormat.newConlluInputFormat(),
    )
    reader.setText(read_text(train))
    while reader.nextSentence(sentence):
        sentences.append(sentence)
        sentence = udpipe.Sentence()
    tagger = f"iterations={iterations}"
    learned, learning = timed(
        lambda: udpipe.Trainer.train(
            "morphodita_parsito", sentences, udpipe.Sentences(), "none", tagger, "none"
        )
    )
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "model").write_bytes(learned)
        model = udpipe.Model.load(str(Path(folder, "model")))
    pipeline = udpipe.Pipeline(model, "conllu", udpipe.Pipeline.DEFAULT, udpipe.Pipeline.NONE, "conllu")
    output = report("UDPipe", learning, lambda: str(pipeline.process(read_text(test))), words)
    right = Counter(
        measure
        for found, gold in zip(conllu_sentences(output), bridge.read_sentences(test), strict=True)
        for ours, theirs in zip(found.words, gold.words, strict=True)
        for measure, correct in compared(ours.reading, theirs.reading)
        if correct
    )
    print(", ".join(f"{measure} {100 * count / words:.2f}" for measure, count in right.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train", type=Path)
    parser.add_argument("test", type=Path)
    parser.add_argument(
        "--udpipe", type=int, metavar="ITERATIONS", help="Also run UDPipe; its default is 20."
    )
    given = parser.parse_args()
    # As the command line does.
    gc.set_threshold(200_000, 20, 100)
    words = sum(len(sentence.words) for sentence in bridge.read_sentences(given.test))
    model, learning = timed(lambda: bridge.learn_text(bridge.read_sentences(given.train)))
    # Loading is timed on neither side.
    annotator(model).looked_up("word")
    report(
        "Ours",
        learning,
        lambda: "".join(
            bridge.format_sentences(bridge.annotate(model, bridge.read_sentences(given.test)), "conllu")
        ),
        words,
    )
    print(table_text(annotation_table(bridge.evaluate_text(model, bridge.read_sentences(given.test)))))
    if given.udpipe:
        run_udpipe(given.train, given.test, given.udpipe, words)


if __name__ == "__main__":
    main()
