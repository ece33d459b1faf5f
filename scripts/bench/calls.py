"""Our Python calls, for `timed`."""

from importlib import import_module
from typing import Any

from scripts.bench.timed import Timed, lines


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
    inputs = list(map(read_words, lines(inputs_path)))
    return lambda: sum(each.derivations for each in engine.rank(grammar, inputs))


def parse(grammar_path: str, inputs_path: str, best: str = "3", normal_form: str = "on") -> Timed:
    from dataclasses import replace

    from ccglab_bridge.ccg.parser import Parser
    from ccglab_bridge.formats.ccglab_files import read_grammar
    from ccglab_bridge.formats.notation import read_words

    grammar, inputs = read_grammar(grammar_path), list(map(read_words, lines(inputs_path)))
    grammar = replace(grammar, scoring=replace(grammar.scoring, normal_form=normal_form == "on"))

    import_module("ccglab_bridge.ccg.ccglab_order.ranking")  # The parser loads it only for some inputs.

    def count() -> int:
        parser = Parser(grammar)
        return sum(parser.parse(words, int(best)).derivations for words in inputs)

    return count


def suite(grammar_path: str, suite_path: str) -> Timed:
    from ccglab_bridge import read_grammar, run_suite

    grammar = read_grammar(grammar_path)
    return lambda: run_suite(grammar, suite_path).tests


def realize(grammar_path: str, forms_path: str) -> Timed:
    from ccglab_bridge import Parser, Realizer, read_grammar, read_lf

    realizer, forms = Realizer(Parser(read_grammar(grammar_path))), list(map(read_lf, lines(forms_path)))
    return lambda: sum(bool(realizer.realize(lf)) for lf in forms)


def raise_types(grammar_path: str) -> Timed:
    from ccglab_bridge import read_grammar, type_raise

    grammar = read_grammar(grammar_path)
    return lambda: len(type_raise(grammar, ["v"]).unary_rules)


def learn_from_meanings(pairs_path: str, seed_path: str) -> Timed:
    from ccglab_bridge import learn_grammar, read_grammar, read_pairs

    pairs, seed = read_pairs(pairs_path), read_grammar(seed_path)
    import_module("scipy.optimize")
    return lambda: learn_grammar(pairs, seed)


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

    model, words = load_model(model_name), lines(words_path)
    return lambda: sum(map(bool, model.analyze_all(words)))


def generate(model_name: str, queries_path: str) -> Timed:
    from ccglab_bridge.learners.store import load_model

    model, queries = load_model(model_name), [line.split("\t") for line in lines(queries_path)]
    return lambda: [model.generate(lemma, tags) for lemma, tags in queries]


def paradigm(model_name: str, lemma: str, tags: str) -> Timed:
    from ccglab_bridge import load_model

    model = load_model(model_name)
    return lambda: len(model.paradigm(lemma, tags))


def evaluate(model_name: str, table: str) -> Timed:
    from ccglab_bridge.data.tables import read_table
    from ccglab_bridge.evaluation import metrics
    from ccglab_bridge.learners.store import load_model

    model, rows = load_model(model_name), read_table(table)
    return lambda: metrics.evaluate(model, rows)


def learn_treebank(treebank: str) -> Timed:
    from ccglab_bridge import learn_text, read_sentences

    sentences = list(read_sentences(treebank))
    return lambda: learn_text(sentences)


def annotate_file(model_name: str, path: str) -> Timed:
    from itertools import tee

    from ccglab_bridge import annotate, format_sentences, load_model, read_sentences

    model = load_model(model_name)
    # The first word loads the context model, and UDPipe's model is loaded before its clock starts too.
    list(annotate(model, "."))

    def count_words() -> int:
        counted, written = tee(annotate(model, read_sentences(path)))
        return sum(
            len(each.words) for each, _ in zip(counted, format_sentences(written, "conllu"), strict=True)
        )

    return count_words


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
