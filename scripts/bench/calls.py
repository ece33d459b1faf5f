"""One timed call in a process of its own: `python -m scripts.bench.calls NAME ARGUMENT...`.

Each function sets its job up and returns the part to time. The process prints that part's
answer, if it is a count, and then its seconds. Imports are local, so that a peer pays only for its own.
"""

import logging
import sys
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

Timed = Callable[[], object]


def _lines(path: str) -> list[str]:
    return Path(path).read_text(encoding="utf-8").splitlines()


def train(grammar_path: str, pairs_path: str, engine_name: str, estimator: Any, home: str = "") -> Timed:
    from ccglab_bridge.ccg.grammar import Scoring
    from ccglab_bridge.engines.choose import choose_engine
    from ccglab_bridge.engines.protocol import Settings
    from ccglab_bridge.formats.ccglab_files import read_grammar, read_pairs

    engine, settings = choose_engine(engine_name, home or None), Settings(Scoring(estimator, "3.4"))
    grammar, pairs = read_grammar(grammar_path), read_pairs(pairs_path)
    if estimator == "likelihood":
        import_module("scipy.optimize")
    return lambda: engine.train(grammar, pairs, settings)


def rank(grammar_path: str, inputs_path: str, engine_name: str, home: str = "") -> Timed:
    from ccglab_bridge.engines.choose import choose_engine
    from ccglab_bridge.formats.ccglab_files import read_grammar
    from ccglab_bridge.formats.notation import read_words

    engine, grammar = choose_engine(engine_name, home or None), read_grammar(grammar_path)
    inputs = list(map(read_words, _lines(inputs_path)))
    return lambda: sum(each.derivations for each in engine.rank(grammar, inputs))


def parse(grammar_path: str, inputs_path: str, best: str = "3", normal_form: str = "on") -> Timed:
    from dataclasses import replace

    from ccglab_bridge.ccg.parser import Parser
    from ccglab_bridge.formats.ccglab_files import read_grammar
    from ccglab_bridge.formats.notation import read_words

    grammar, inputs = read_grammar(grammar_path), list(map(read_words, _lines(inputs_path)))
    grammar = replace(grammar, scoring=replace(grammar.scoring, normal_form=normal_form == "on"))

    import_module("numpy")  # The parser loads it only for some inputs.

    def count() -> int:
        parser = Parser(grammar)
        return sum(parser.parse(words, int(best)).derivations for words in inputs)

    return count


def convert(source: str, output: str) -> Timed:
    from ccglab_bridge.formats import ccglab_files

    return lambda: ccglab_files.convert(source, output)


def check(grammar_path: str) -> Timed:
    from ccglab_bridge.evaluation import checks
    from ccglab_bridge.formats.ccglab_files import read_grammar

    grammar = read_grammar(grammar_path)
    return lambda: checks.check(grammar)


def compare(first: str, second: str) -> Timed:
    from ccglab_bridge.experiments import saved, side_by_side

    return lambda: side_by_side.compare(saved.Saved(first), saved.Saved(second)).rank_correlation


def learn(table: str) -> Timed:
    from ccglab_bridge.data.tables import read_table
    from ccglab_bridge.learners import learn as learning

    rows = read_table(table)
    return lambda: learning.learn(rows)


def analyze(model_name: str, words_path: str) -> Timed:
    from ccglab_bridge.learners.store import load_model

    model, words = load_model(model_name), _lines(words_path)
    return lambda: sum(bool(model.analyze(word)) for word in words)


def generate(model_name: str, queries_path: str) -> Timed:
    from ccglab_bridge.learners.store import load_model

    model, queries = load_model(model_name), [line.split("\t") for line in _lines(queries_path)]
    return lambda: [model.generate(lemma, tags) for lemma, tags in queries]


def evaluate(model_name: str, table: str) -> Timed:
    from ccglab_bridge.data.tables import read_table
    from ccglab_bridge.evaluation import metrics
    from ccglab_bridge.learners.store import load_model

    model, rows = load_model(model_name), read_table(table)
    return lambda: metrics.evaluate(model, rows)


def clean(source: str, output: str) -> Timed:
    from ccglab_bridge.data import corpus

    return lambda: corpus.clean([source], output)


def embed(source: str, output: str) -> Timed:
    from ccglab_bridge.data import embedding

    import_module("gensim.models")
    return lambda: embedding.embed([source], output, embedding.Word2Vec(epochs=1))


def segment(table: str, vectors: str) -> Timed:
    from ccglab_bridge.learners.morphogenlex import stages

    return lambda: stages.segment(table, vectors)


def genlex(table: str, name: str) -> Timed:
    from ccglab_bridge.learners.morphogenlex import stages

    return lambda: stages.genlex(table, name)


def nltk_parse(lexicon_path: str, inputs_path: str) -> Timed:
    from nltk.ccg import chart, lexicon

    entries, inputs = lexicon.fromstring("\n".join(_lines(lexicon_path)), True), _lines(inputs_path)
    parser = chart.CCGChartParser(entries, chart.ApplicationRuleSet)
    return lambda: sum(1 for line in inputs for _ in parser.parse(line.split()))


def zeyrek_analyze(words_path: str) -> Timed:
    from zeyrek import MorphAnalyzer

    analyzer, words = MorphAnalyzer(), _lines(words_path)
    # Its public `analyze` first tokenises, with a model that would have to be downloaded.
    return lambda: sum(bool(analyzer._parse(word)) for word in words)


def morfessor_learn(words_path: str) -> Timed:
    import random

    import morfessor

    random.seed(1)
    morfessor.utils.show_progress_bar = False
    model, words = morfessor.BaselineModel(), _lines(words_path)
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


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    timed = globals()[sys.argv[1]](*sys.argv[2:])
    start = time.perf_counter()
    answer = timed()
    print(answer if isinstance(answer, int) else "-", time.perf_counter() - start)
