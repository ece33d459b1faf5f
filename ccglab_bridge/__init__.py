"""Learn morphemes with their meanings as a probabilistic Combinatory Categorial Grammar.

Each public name loads its module when it is first used, so importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ccglab_bridge.ccg import display

__version__ = "0.1.0"

# Type checkers and editors read these imports; `_HOMES` says the same to `__getattr__`.
if TYPE_CHECKING:
    from ccglab_bridge.ccg.generation import Realizer as Realizer
    from ccglab_bridge.ccg.grammar import Grammar as Grammar, Scoring as Scoring
    from ccglab_bridge.ccg.listing import all_derivations as all_derivations, chart_rows as chart_rows
    from ccglab_bridge.ccg.parser import Parser as Parser
    from ccglab_bridge.ccg.type_raising import type_raise as type_raise
    from ccglab_bridge.ccg.z_scores import z_score as z_score
    from ccglab_bridge.data.rows import Row as Row
    from ccglab_bridge.data.sentences import read_sentences as read_sentences
    from ccglab_bridge.data.sentences.values import Sentence as Sentence
    from ccglab_bridge.data.tables import read_table as read_table
    from ccglab_bridge.data.tables.lemma_lists import read_lemmas as read_lemmas
    from ccglab_bridge.data.tags import Tags as Tags
    from ccglab_bridge.engines.choose import choose_engine as choose_engine
    from ccglab_bridge.engines.protocol import Settings as Settings
    from ccglab_bridge.engines.train import train as train
    from ccglab_bridge.errors import (
        BridgeError as BridgeError,
        EngineError as EngineError,
        InputError as InputError,
        LimitError as LimitError,
        ScoreOverflowError as ScoreOverflowError,
    )
    from ccglab_bridge.evaluation.annotation import evaluate_text as evaluate_text
    from ccglab_bridge.evaluation.checks import check as check
    from ccglab_bridge.evaluation.metrics import evaluate as evaluate
    from ccglab_bridge.evaluation.suites import run_suite as run_suite
    from ccglab_bridge.experiments.side_by_side import compare as compare
    from ccglab_bridge.formats.ccglab_files import (
        convert as convert,
        read_grammar as read_grammar,
        read_pairs as read_pairs,
        write_grammar as write_grammar,
        write_pairs as write_pairs,
    )
    from ccglab_bridge.formats.notation import (
        lf_text as lf_text,
        read_category as read_category,
        read_lf as read_lf,
        read_words as read_words,
    )
    from ccglab_bridge.learners.context.annotation import annotate as annotate
    from ccglab_bridge.learners.context.learn import learn_text as learn_text
    from ccglab_bridge.learners.lattice.settings import LatticeSettings as LatticeSettings
    from ccglab_bridge.learners.learn import learn as learn
    from ccglab_bridge.learners.model import Analysis as Analysis, Generation as Generation
    from ccglab_bridge.learners.normalized import Model as Model
    from ccglab_bridge.learners.sentences.learn import learn_grammar as learn_grammar
    from ccglab_bridge.learners.store import load_model as load_model, save_model as save_model
    from ccglab_bridge.views.interlinear import format_sentences as format_sentences

_HOMES = {
    "ccg.grammar": "Grammar Scoring",
    "ccg.generation": "Realizer",
    "ccg.listing": "all_derivations chart_rows",
    "ccg.parser": "Parser",
    "ccg.type_raising": "type_raise",
    "ccg.z_scores": "z_score",
    "data.rows": "Row",
    "data.sentences": "read_sentences",
    "data.sentences.values": "Sentence",
    "data.tables": "read_table",
    "data.tables.lemma_lists": "read_lemmas",
    "learners.lattice.settings": "LatticeSettings",
    "data.tags": "Tags",
    "engines.choose": "choose_engine",
    "engines.protocol": "Settings",
    "engines.train": "train",
    "errors": "BridgeError EngineError InputError LimitError ScoreOverflowError",
    "evaluation.annotation": "evaluate_text",
    "evaluation.checks": "check",
    "evaluation.metrics": "evaluate",
    "evaluation.suites": "run_suite",
    "experiments.side_by_side": "compare",
    "formats.ccglab_files": "convert read_grammar read_pairs write_grammar write_pairs",
    "formats.notation": "lf_text read_category read_lf read_words",
    "learners.context.annotation": "annotate",
    "learners.context.learn": "learn_text",
    "learners.learn": "learn",
    "learners.model": "Analysis Generation",
    "learners.normalized": "Model",
    "learners.sentences.learn": "learn_grammar",
    "learners.store": "load_model save_model",
    "views.interlinear": "format_sentences",
}
_MODULE_OF = {name: module for module, names in _HOMES.items() for name in names.split()}

if not TYPE_CHECKING:
    __all__ = sorted(_MODULE_OF)

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)
        return globals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *_MODULE_OF})


def _notebook_html(value: object) -> str:
    from ccglab_bridge.views.notebook import notebook_html

    return notebook_html(value)


display.render_html = _notebook_html
