"""Training, ranking and parsing with the user's CCGlab."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ccglab_bridge import limits
from ccglab_bridge.ccg.categories import FORWARD, Category, singletons
from ccglab_bridge.ccg.ccglab_order.singles import shortest
from ccglab_bridge.ccg.chart.cky import Words
from ccglab_bridge.ccg.derivations import Parse
from ccglab_bridge.ccg.grammar import Grammar, Pair, Scoring, Version
from ccglab_bridge.ccg.names import Name
from ccglab_bridge.ccg.parser import Parser
from ccglab_bridge.ccg.rules import RULES, Rule, active_rules, uses_normal_form
from ccglab_bridge.engines.ccglab.decoding import Decoder
from ccglab_bridge.engines.ccglab.encoding import Encoder, Job, LispTemplate
from ccglab_bridge.engines.ccglab.install import HOW_TO_GET_CCGLAB, HOW_TO_GET_SBCL, find_ccglab, find_sbcl
from ccglab_bridge.engines.ccglab.sbcl import Request, Resources
from ccglab_bridge.engines.ccglab.shards import Runner
from ccglab_bridge.engines.protocol import Engine, Pass, Settings, Tracer, shown
from ccglab_bridge.engines.supervision import RIVAL_CUTS, require_reachable
from ccglab_bridge.errors import BridgeError, EngineError, InputError, LimitError
from ccglab_bridge.files import cache_folder

_SWITCH_FAMILIES = {"": "apply", "B": "comp", "S": "sub", "L": "subbar", "D": "subcomp"}


def _flag(value: bool) -> str:
    return "t" if value else "nil"


def _rule_switch(rule: Rule) -> str:
    side = "f" if rule.direction == FORWARD else "b"
    return f"*{side}{'x' * rule.crossed}{rule.family[1:]}-{_SWITCH_FAMILIES[rule.family[:1]]}*"


def _switches(scoring: Scoring, beam_exponent: float | None = None) -> str:
    """CCGlab's variables, as a property list."""
    active = active_rules(scoring)
    is_old = scoring.version == "3.4"
    rules = [rule for rule in RULES if not (is_old and rule.family == "D2")]
    values = {_rule_switch(rule): _flag(rule.name in active) for rule in rules}
    values["*beamp*"] = _flag(beam_exponent is not None)
    if beam_exponent is not None:
        values["*beam-exp*"] = repr(float(beam_exponent))
    if not is_old:
        values |= {"*nf-parse*": _flag(uses_normal_form(scoring)), "*oovp*": _flag(scoring.guess_unknown)}
    return f"({' '.join(f'{name} {value}' for name, value in values.items())})"


def _parse_question(words: Sequence[Name], category: Category | None, options: str) -> LispTemplate:
    question = LispTemplate()
    question.text = f"{question.words(words)} {question.category(category) if category else 'nil'} {options}"
    return question


def _pairs_question(pairs: Sequence[Pair]) -> LispTemplate:
    question = LispTemplate()
    question.text = f"({''.join(f'({question.words(p.words)} {question.term(p.lf)})' for p in pairs)})"
    return question


def _shared_requests(head: str, jobs: Iterable[Job], about: Sequence[str]) -> tuple[list[Request], list[int]]:
    """One request for all jobs of the same shape, and the number of each job's request."""
    requests: list[Request] = []
    numbers: list[int] = []
    known: dict[object, int] = {}
    for job, purpose in zip(jobs, about, strict=True):
        numbers.append(known.setdefault(job.shape, len(requests)))
        if numbers[-1] == len(requests):
            requests.append(Request(f"({head} {job.text})", purpose, job.size))
    return requests, numbers


def _only_cut(parser: Parser, words: Words, category: Category | None = None) -> Words:
    """The tokens for CCGlab, which cuts no words itself: those given, or else the one cut that parses."""
    packed = parser.pack(words, category)
    if not packed.forest.roots or (
        packed.forest.rival_cuts and all(word in parser.lexicon for word in words)
    ):
        return words
    if packed.forest.rival_cuts:
        raise LimitError(RIVAL_CUTS)
    return packed.forms()


def _cuts(
    grammar: Grammar, inputs: Sequence[Words], category: Category | None
) -> dict[Words, Words | LimitError]:
    cuts: dict[Words, Words | LimitError] = {words: words for words in inputs}
    if grammar.scoring.segment:
        parser = Parser(grammar)
        for words in cuts:
            try:
                cuts[words] = _only_cut(parser, words, category)
            except LimitError as error:
                cuts[words] = error
    return cuts


class CCGlabEngine(Engine):
    """Runs the CCGlab that `find_ccglab(home)` finds. Raises `EngineError` if it or SBCL is missing.

    Finished shards are kept under `cache` (default: the user's cache folder).
    With `plain`, CCGlab runs just as its own launcher runs it, with no shards and no cache: the same
    answers, far more slowly.
    """

    name = "ccglab"

    def __init__(
        self,
        home: str | Path | None = None,
        cache: str | Path | None = None,
        resources: Resources | None = None,
        plain: bool = False,
    ) -> None:
        install, sbcl = find_ccglab(home), find_sbcl()
        if install is None:
            raise EngineError(f"CCGlab was not found; {HOW_TO_GET_CCGLAB}")
        if sbcl is None:
            raise EngineError(f"CCGlab needs SBCL, which is not on PATH; {HOW_TO_GET_SBCL}")
        self.install = install
        resources = resources or Resources()
        folder = None if plain else Path(cache or cache_folder() / "ccglab").absolute()
        self._plain = Runner(sbcl, install, resources, None)
        self._runner = self._plain if plain else Runner(sbcl, install, resources, folder)

    @property
    def version(self) -> Version:
        return self.install.version

    def _check(self, grammar: Grammar, scoring: Scoring) -> None:
        if scoring.version != self.version:
            raise EngineError(
                f"this asks for CCGlab {scoring.version}, but {self.install.source} is {self.version}, which "
                f"parses differently; name a {scoring.version} install, or use --engine python"
            )
        newer = {
            "normal-form parsing": uses_normal_form(scoring),
            "unknown-word guessing": scoring.guess_unknown,
            "singleton categories": any(singletons(item.category) for item in grammar.items),
        }
        if self.version == "3.4" and (wanted := [feature for feature, on in newer.items() if on]):
            raise EngineError(f"CCGlab 3.4 has no {' or '.join(wanted)}; 7.3 has")

    def train(
        self, grammar: Grammar, pairs: Sequence[Pair], settings: Settings, trace: Tracer | None = None
    ) -> Grammar:
        """`grammar` with the weights that CCGlab's `update-model` gives it. See `Engine.train`."""
        if settings.scoring.estimator != "ccglab":
            raise InputError(
                "CCGlab trains only with the `ccglab` estimator; `likelihood` needs --engine python"
            )
        self._check(grammar, settings.scoring)
        require_reachable(grammar, pairs, settings.scoring)
        if settings.scoring.segment:
            parser = Parser(replace(grammar, scoring=settings.scoring))
            pairs = [replace(pair, words=_only_cut(parser, pair.words)) for pair in pairs]
        switches = _switches(settings.scoring, settings.beam_exponent if settings.beam else None)
        passes = ":extrapolate" if settings.extrapolate else settings.steps
        rates = f"{float(settings.alpha0)!r} {float(settings.c)!r}"
        # Which derivations the beam keeps depends on the whole grammar's order, so it cannot be sharded.
        if settings.beam or self._runner is self._plain:
            job = Encoder(grammar).whole_job(_pairs_question(pairs))
            runner, task = self._plain, f":train {switches} {job.text}"
        else:
            steps = self._steps(grammar, pairs if passes else (), switches)
            runner, task = self._runner, f":update {switches} {steps}"
        # CCGlab only hands back its last weights, so a trace asks for every shorter run too.
        runs = dict.fromkeys([*range(1, settings.passes + 1 if trace else 1), passes])
        requests = [Request(f"({task} {run} {rates})", "updating the weights") for run in runs]
        keys = [item.key for item in grammar.items]
        trained = [
            grammar.reweighted(dict(zip(keys, map(shortest, weights), strict=True)), settings.scoring)
            for weights in runner.run("CCGlab: training", requests)
        ]
        if trace:
            for number, each in enumerate(trained[: settings.passes], 1):
                trace(Pass(number, each))
        return trained[-1]

    def _steps(self, grammar: Grammar, pairs: Sequence[Pair], switches: str) -> str:
        """The weights, each shard's derivatives, and each pair's shard and keys, for `:update`."""
        encoder = Encoder(grammar)
        jobs = [encoder.job(pair.words, _pairs_question([pair])) for pair in pairs]
        about = [f"training on {shown(pair.words)}" for pair in pairs]
        requests, numbers = _shared_requests(f":derivatives {switches}", jobs, about)
        shards = self._runner.run("CCGlab: derivatives", requests)
        place = {item.key: str(index) for index, item in enumerate(grammar.items, 1)}
        steps = []
        for job, number in zip(jobs, numbers, strict=True):
            items = job.items
            steps.append(f"({number} {' '.join([place[items[key - 1].key] for key, _ in shards[number]])})")
        weights = " ".join(repr(float(item.weight)) for item in grammar.items)
        derivatives = "".join(f"({' '.join(repr(value) for _, value in shard)})" for shard in shards)
        return f"({weights}) ({derivatives}) ({''.join(steps)})"

    def rank(self, grammar: Grammar, inputs: Sequence[Sequence[Name]], best: int | None = 3) -> list[Parse]:
        """See `Engine.rank`, and `parse` for an input past a limit."""
        return self.parse(grammar, inputs, best, by_category=False)

    def parse_each(
        self,
        grammar: Grammar,
        inputs: Iterable[Sequence[Name]],
        best: int | None = 3,
        category: Category | None = None,
        by_category: bool = True,
    ) -> Iterator[Parse]:
        """Starting SBCL takes a while, so every input is read before the first is answered."""
        written = list(map(tuple, inputs))
        cuts = _cuts(grammar, written, category)
        self._check(grammar, grammar.scoring)
        encoder = Encoder(grammar)
        likelihood = grammar.scoring.estimator == "likelihood"
        options = f"{'nil' if best is None else best} {_flag(by_category)} {_flag(likelihood)}"
        jobs = {
            words: encoder.job(words, _parse_question(words, category, options))
            for words in dict.fromkeys(cuts.values())
            if isinstance(words, tuple) and 0 < len(words) <= limits.INPUT_TOKENS
        }
        about = [f"parsing {shown(words)}" for words in jobs]
        requests, numbers = _shared_requests(f":rank {_switches(grammar.scoring)}", jobs.values(), about)
        values = self._runner.run("CCGlab: ranking", requests, keep_going=True)
        answers = {words: values[number] for words, number in zip(jobs, numbers, strict=True)}
        too_long = LimitError(f"it has more than {limits.INPUT_TOKENS} tokens")

        def parsed(words: tuple[Name, ...]) -> Parse:
            cut = cuts[words]
            answer = answers.get(cut, too_long) if isinstance(cut, tuple) else cut
            if isinstance(answer, BridgeError) or not isinstance(cut, tuple):
                return Parse(words, exact=False, refusal=str(answer))
            derivations, *readings = answer
            found = Decoder(jobs[cut], cut).meanings(readings)[:best]
            meanings = tuple(replace(each, estimator=grammar.scoring.estimator) for each in found)
            return Parse(words, derivations, meanings, unknown=encoder.unknown(cut))

        return (parsed(words) if words else Parse(()) for words in written)
