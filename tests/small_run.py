"""A run small enough to check by hand, with words that are markup in HTML, CSV and LaTeX."""

from ccglab_bridge.ccg.categories import BACKWARD, FORWARD, Functor, atom
from ccglab_bridge.ccg.grammar import Entry, Grammar, Pair, Scoring
from ccglab_bridge.ccg.names import literal, symbol
from ccglab_bridge.ccg.parser import Parser
from ccglab_bridge.ccg.terms import Const, affix, wrap
from ccglab_bridge.data.schemes import RootedWord
from ccglab_bridge.data.splits import Split
from ccglab_bridge.engines.protocol import Settings
from ccglab_bridge.engines.python.engine import PythonEngine
from ccglab_bridge.evaluation.records import Reading, WordRecord
from ccglab_bridge.experiments.runs import RESULTS, open_run, write_json
from ccglab_bridge.experiments.saved import write_records
from ccglab_bridge.experiments.ustun.scoring import judge
from ccglab_bridge.formats.ccglab_files import write_grammar, write_pairs

MARKUP = ["</script><script>document.title='ran'</script>", "=1+1", "50%_a\\b"]
TRAINING = [
    ("ev ler", "plu"),
    ("ev de", "loc"),
    ("ev ler de", "plu loc"),
    ("göl ler", "plu"),
    ("göl de", "loc"),
    ("ırmak lar", "plu"),
    ("ırmak lar da", "plu loc"),
    ("ırmak da", "loc"),
]
TESTING = [("göl ler de", "plu loc"), ("göl lerde", "plu loc"), *((f"{root} ler", "loc") for root in MARKUP)]
N = atom("N")


def pair_of(segments, functions):
    root, *suffixes = segments.split()
    lf = wrap(Const(literal(root)), [Const(symbol(name)) for name in functions.split()])
    return Pair((literal(root), *(literal(f"-{suffix}") for suffix in suffixes)), lf)


def lexicon():
    roots = dict.fromkeys(literal(segments.split()[0]) for segments, _ in TRAINING + TESTING)
    affixes = dict.fromkeys(
        (literal(f"-{suffix}"), Functor(N, slash, N), affix([Const(symbol(name))]))
        for segments, functions in TRAINING
        for suffix in segments.split()[1:]
        for name in functions.split()
        for slash in (BACKWARD, FORWARD)
    )
    signs = [*((root, N, Const(root)) for root in roots), *affixes]
    return Grammar(tuple(Entry(key, form, symbol("m"), *rest) for key, (form, *rest) in enumerate(signs, 1)))


def record(segments, functions):
    root, *suffixes = parts = tuple(segments.split())
    rest, tags = "".join(suffixes), f"N;{functions.upper().replace(' ', ';')}"
    splits = [
        Split((root, rest[0], rest[1:]), (None, 0.1), "no vector"),
        Split(parts, (0.61,) * len(suffixes)),
    ]
    return WordRecord.of(
        RootedWord(root + rest, root, root, root, "N", tuple(functions.split()), tags), splits
    )


def judged(grammar, segments, functions):
    pair = pair_of(segments, functions)
    meanings = Parser(grammar).parse(pair.words, by_category=False).meanings
    verdict = judge(pair.lf, segments.split(), [each.lf for each in meanings])
    return record(segments, functions).answered(
        segments.split(),
        [word.text for word in pair.words],
        map(Reading.of, meanings),
        verdict.rank,
        verdict.error,
    )


def write_run(folder, iterations=3):
    pairs = [pair_of(*each) for each in TRAINING]
    settings = Settings(Scoring("ccglab", "3.4"), iterations, alpha0=0.3)
    grammar = PythonEngine().train(lexicon(), pairs, settings)
    tested = [judged(grammar, *each) for each in TESTING]
    table = {"id": "6.1", "title": f"Table 6.1 {MARKUP[0]}", "columns": ["", "Ours", "Thesis"], "note": ""}
    curve = {"id": "passes", "title": "Learning curve", "x_label": "Pass", "y_label": "$_%"}
    with open_run(folder, "ustun") as run:
        write_grammar(lexicon(), run / "lexicon.ccg")
        write_grammar(grammar, run / "grammar.ccg")
        write_pairs(pairs, run / "train.supervision")
        write_records(run / "train.jsonl", [record(*each) for each in TRAINING])
        write_records(run / "test.jsonl", tested)
        (run / "dropped.tsv").write_text("lemma\tform\treason\nel\telden\tnot in the corpus\n")
        results = {
            "experiment": "ustun",
            "title": "A small run",
            "engine": "python",
            "data": MARKUP[0],
            "train_words": len(TRAINING),
            "test_words": len(TESTING),
            "accuracy": 100 * sum(each.correct for each in tested) / len(tested),
            "threshold": 0.25,
            "training": {"iterations": iterations, "alpha0": 0.3},
            "tables": [table | {"rows": [[word, 1, 72.8] for word in MARKUP]}],
            "curves": [curve | {"series": {MARKUP[0]: [[1, 2], [2, 3]]}}],
        }
        write_json(run / RESULTS, results)
    return folder
