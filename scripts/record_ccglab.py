"""Record plain CCGlab's answers on grammars of our own, for the tests to use where it is absent.

python -m scripts.record_ccglab CCGLAB_FOLDER...
"""

import json
import logging
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ccglab_bridge.engines.ccglab.engine import CCGlabEngine
from ccglab_bridge.engines.protocol import Settings
from ccglab_bridge.files import read_text, write_text
from ccglab_bridge.formats.source import grammar_from_source, grammar_source, pairs_from_source, pairs_source
from scripts.answers import answers
from scripts.random_grammars import Trial, random_trial

FOLDER = Path(__file__).parents[1] / "tests/engines/recorded"
_SEEDS = range(21)
_MOST_DERIVATIONS = 24


def recorded(version: str) -> list[tuple[Trial, dict[str, Any]]]:
    """Each trial, with what that version of CCGlab answered."""
    records = []
    for line in read_text(FOLDER / f"ccglab-{version}.jsonl").splitlines():
        record = json.loads(line)
        grammar, pairs = grammar_from_source(record["grammar"]), pairs_from_source(record["supervision"])
        settings = Settings(grammar.scoring, **record["settings"])
        records.append((Trial(grammar, pairs, settings), record["answers"]))
    return records


def _record(engine: CCGlabEngine, seed: int) -> str:
    trial = random_trial(seed, engine.version, most_derivations=_MOST_DERIVATIONS)
    record = {
        "grammar": grammar_source(trial.grammar),
        "supervision": pairs_source(trial.pairs),
        "settings": {name: value for name, value in asdict(trial.settings).items() if name != "scoring"},
        "answers": answers(engine, trial),
    }
    return json.dumps(record, ensure_ascii=False) + "\n"


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    # Some pairs are unreachable on purpose.
    logging.disable(logging.WARNING)
    for home in sys.argv[1:]:
        engine = CCGlabEngine(home, plain=True)
        path = FOLDER / f"ccglab-{engine.version}.jsonl"
        write_text(path, "".join(_record(engine, seed) for seed in _SEEDS))
        print(path)


if __name__ == "__main__":
    main()
