"""The peers' calls, for `timed`."""

import subprocess
from pathlib import Path

from scripts.bench.timed import Timed, lines


def nltk_parse(lexicon_path: str, inputs_path: str) -> Timed:
    from nltk.ccg import chart, lexicon

    entries, inputs = lexicon.fromstring("\n".join(lines(lexicon_path)), True), lines(inputs_path)
    parser = chart.CCGChartParser(entries, chart.ApplicationRuleSet)
    return lambda: sum(1 for line in inputs for _ in parser.parse(line.split()))


def zeyrek_analyze(words_path: str) -> Timed:
    from zeyrek import MorphAnalyzer

    analyzer, words = MorphAnalyzer(), lines(words_path)
    # Its public `analyze` first tokenises, with a model that would have to be downloaded.
    return lambda: sum(bool(analyzer._parse(word)) for word in words)


def morfessor_learn(words_path: str) -> Timed:
    import random

    import morfessor

    random.seed(1)
    morfessor.utils.show_progress_bar = False
    model, words = morfessor.BaselineModel(), lines(words_path)
    return lambda: (model.load_data((1, word) for word in words), model.train_batch())


def decompress(folder: str) -> Timed:
    import lzma

    def read() -> None:
        for path in Path(folder).glob("*.xz"):
            with lzma.open(path) as stream:
                while stream.read(1 << 20):
                    pass

    return read


def gensim_embed(source: str, output: str) -> Timed:
    from gensim.models import Word2Vec

    from ccglab_bridge.data.embedding import DEFAULTS as ours

    return lambda: Word2Vec(
        corpus_file=source,
        vector_size=ours.dimensions,
        window=ours.window,
        min_count=ours.min_count,
        epochs=1,
        sg=int(ours.skip_gram),
        workers=ours.workers,
    ).wv.save_word2vec_format(output, binary=True)


def flookup(transducer: str, words_path: str) -> Timed:
    words = Path(words_path).read_bytes()
    return lambda: subprocess.run(["flookup", transducer], input=words, stdout=subprocess.DEVNULL, check=True)


def ubl_learn(experiment: str, classes: str, fold: str) -> Timed:
    command = ["java", "-Xmx1500m", "-classpath", classes, "DevTrain", "0", fold, "tr"]
    return lambda: subprocess.run(command, cwd=experiment, stdout=subprocess.DEVNULL, check=True)


def udpipe_learn(treebank: str, output: str) -> Timed:
    from ufal import udpipe

    reader, sentences = udpipe.InputFormat.newConlluInputFormat(), udpipe.Sentences()
    reader.setText(Path(treebank).read_text(encoding="utf-8"))
    while reader.nextSentence(sentence := udpipe.Sentence()):
        sentences.append(sentence)
    tagger_only = ("morphodita_parsito", sentences, udpipe.Sentences(), "none", "iterations=5", "none")
    return lambda: Path(output).write_bytes(udpipe.Trainer.train(*tagger_only))


def udpipe_annotate(model_path: str, treebank: str) -> Timed:
    from ufal.udpipe import Model, Pipeline

    model, text = Model.load(model_path), Path(treebank).read_text(encoding="utf-8")
    return lambda: Pipeline(model, "conllu", Pipeline.DEFAULT, Pipeline.NONE, "conllu").process(text)
