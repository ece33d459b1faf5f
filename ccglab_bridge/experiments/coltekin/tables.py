"""The run's figures as tables, each with the thesis's beside ours."""

from collections.abc import Sequence
from itertools import zip_longest

from ccglab_bridge.evaluation.table import Cell, Table
from ccglab_bridge.experiments.coltekin import published
from ccglab_bridge.experiments.coltekin.listings import inflection_tables, sessions_table
from ccglab_bridge.experiments.runs import Json

_UNITS = ("morpheme", "syllable")
_BESIDE_THESIS = ["Morpheme", "Thesis", "Syllable", "Thesis"]
_MATCHES = {"exact": "Exact match", "loose": "Loose match", "meaning": "LF/CAT match"}
_GIVEN = {
    "morpheme": ("Çöltekin, morphemes", "morpheme boundaries", "morpheme boundaries"),
    "syllable": ("Çöltekin, syllables", "syllable boundaries", "syllable boundaries"),
    "morphogenlex": ("MorphoGenLex", "root, word vectors", "lemma, word vectors"),
    "lattice": ("Lattice", "lemma's spelling", "nothing"),
}


def all_tables(corpus: Json, measured: Json, compared: Json, is_childes: bool) -> dict[str, Table]:
    data = [[name, corpus["counts"][name], theirs] for name, theirs in published.DATA.items()]
    return {
        "3.1": sessions_table(corpus["per_session"]),
        "nouns": Table(
            ["", "Ours", "Thesis"], data, "Section 3.4: the nouns", _data_note(corpus, measured, is_childes)
        ),
        "3.2": _lexicons(measured),
        "recognition": _recognition(measured),
        "generation": _generation(corpus, measured),
        "passes": _passes(measured),
        **inflection_tables(measured["inflections"]),
        **{f"B.1-{unit}": _heaviest(unit, measured["top"][unit]) for unit in _UNITS},
        "orders": _orders(measured),
        "curve": _curve(measured),
        "learners": _learners(compared),
    }


def curves(measured: Json) -> list[Json]:
    return [
        {
            "id": name,
            "title": f"{title}, during the first pass",
            "x_label": "Nouns heard",
            "y_label": "%",
            "series": {
                unit: [[point[0], point[column]] for point in measured["curve"][unit]] for unit in _UNITS
            },
        }
        for column, name, title in (
            (1, "lexicon-curve", "Reference items learned"),
            (2, "parsing-curve", "Held-out nouns parsed correctly"),
        )
    ]


def _data_note(corpus: Json, measured: Json, is_childes: bool) -> str:
    check = corpus["check"]
    lines = [
        "The suffix tags are model-labelled; the thesis's own were never published."
        if is_childes
        else "These are written nouns from turkish-treebanks, not child-directed speech, so the figures are "
        "not comparable with the thesis's. Give --data a folder with childes/ for that."
    ]
    if check["tagged"]:
        lines.append(
            "Of {tagged} nouns that transcripts tag themselves, {found} were found as nouns and "
            "{agreed} of those got the same tags ({inflected_agreed} of the {inflected} "
            "inflected ones).".format(**check)
        )
    if skipped := measured["too_few_syllables"]:
        lines.append(
            f"The syllable model skipped {skipped:,} tokens with fewer syllables than parts of meaning."
        )
    return " ".join(lines)


def _lexicons(measured: Json) -> Table:
    def row(label: str, ours: Sequence[int], theirs: Sequence[int]) -> list[Cell]:
        return [label, ours[0], theirs[0], ours[1], theirs[1], sum(ours), sum(theirs)]

    rows = [
        row(f"Items, {name}", measured["sizes"][name], theirs) for name, theirs in published.SIZES.items()
    ]
    for (kind, first, second), theirs in published.MATCHES.items():
        ours = [counts[kind] for counts in measured["matches"][f"{first} {second}"]]
        rows.append(row(f"{_MATCHES[kind]}, {first} and {second}", ours, theirs))
    recovered = (
        100 * sum(published.MATCHES["exact", "reference", "morpheme"]) / sum(published.SIZES["reference"])
    )
    overlap = 100 * sum(published.MATCHES["exact", "morpheme", "syllable"]) / sum(published.SIZES["morpheme"])
    note = (
        f"The morpheme model has {measured['reference_recovered']:.1f}% of the reference "
        f"(thesis: {recovered:.1f}%). The syllable model has {measured['overlap']:.1f}% of the "
        f"morpheme model's items (thesis: {overlap:.1f}%)."
    )
    columns = ["", "Roots", "Thesis", "Inflections", "Thesis", "All", "Thesis"]
    return Table(columns, rows, "Table 3.2: the lexicons compared", note)


def _test_rows(measured: Json, *lines: tuple[str, str, dict[str, float]]) -> list[list[Cell]]:
    return [
        [label, *(cell for unit in _UNITS for cell in (measured["tests"][unit][name], theirs.get(unit)))]
        for label, name, theirs in lines
    ]


def _recognition(measured: Json) -> Table:
    rows = _test_rows(
        measured,
        ("Recognised: any parse (%)", "recognised", published.RECOGNISED),
        ("Parses per recognised noun", "parses", published.PARSES),
        ("Some parse is correct (%)", "among", {}),
        ("The best parse is correct (%)", "correct", {}),
    )
    return Table(["", *_BESIDE_THESIS], rows, "Recognition of the held-out nouns")


def _generation(corpus: Json, measured: Json) -> Table:
    rows = _test_rows(
        measured,
        ("Meanings with a form (%)", "generated", {}),
        ("Forms per such meaning", "forms", published.FORMS),
        ("Some form is correct (%)", "form_among", {}),
        ("The best form is correct (%)", "form_first", {}),
    )
    source = "the children's own" if corpus["generates_child_speech"] else "held-out"
    note = (
        f"Both models put the same form first for {measured['same_best_form']:.1f}% of the meanings "
        f"(thesis: {published.SAME_BEST_FORM:.0f}%)."
    )
    return Table(["", *_BESIDE_THESIS], rows, f"Generation of {source} nouns", note)


def _passes(measured: Json) -> Table:
    rows: list[list[Cell]] = [
        [unit, number, ours[0], theirs[0], ours[1], theirs[1]]
        for unit in _UNITS
        for number, (ours, theirs) in enumerate(
            zip_longest(measured["passes"][unit], published.PASSES[unit], fillvalue=(None, None)), 1
        )
    ]
    columns = ["Model", "Pass", "Roots", "Thesis", "Inflections", "Thesis"]
    return Table(columns, rows, "Items learned per pass")


def _heaviest(unit: str, items: Sequence[tuple[str, str, float]]) -> Table:
    theirs = published.TOP[unit]
    rows: list[list[Cell]] = [
        [rank, f"{form} := {rest}", f"{weight:.4f}", f"{other} : {gloss}", its_weight]
        for rank, ((form, rest, weight), (other, gloss, its_weight)) in enumerate(
            zip(items, theirs, strict=False), 1
        )
    ]
    forms = {form for form, _, _ in items}
    shared = sum(form in forms for form, _, _ in theirs)
    note = f"{shared} of the thesis's {len(theirs)} have a form that is in our list."
    title = f"Table B.1: the heaviest items of the {unit} model"
    return Table(["", "Ours", "Weight", "Thesis", "Weight"], rows, title, note)


def _orders(measured: Json) -> Table:
    rows = [
        [name, *each["items"], *each["passes"], each["reference_recovered"], each["overlap"]]
        for name, each in measured["orders"].items()
    ]
    columns = ["Order", "Morpheme items", "Syllable items", "Morpheme passes", "Syllable passes"]
    note = "The thesis found no significant difference between file order and either order of age."
    return Table([*columns, "Reference recovered (%)", "Overlap (%)"], rows, "Input orders", note)


def _curve(measured: Json) -> Table:
    rows = [
        [first[0], first[1], second[1], first[2], second[2]]
        for first, second in zip(*(measured["curve"][unit] for unit in _UNITS), strict=True)
    ]
    columns = [
        "Nouns heard",
        *(f"{what}, {unit}" for what in ("Reference items", "Correct parses") for unit in _UNITS),
    ]
    return Table(columns, rows, "Learning curve over the first pass (%)")


def _learners(compared: Json) -> Table:
    rows = [
        [*given, *(compared[method][name] for name in ("top1", "top3", "unseen_top1", "generation"))]
        for method, given in _GIVEN.items()
    ]
    columns = [
        "Learner",
        "Given to learn",
        "Given at test",
        "Top-1",
        "Top-3",
        "Top-1, unseen forms",
        "Generation",
    ]
    note = (
        "Every learner had the same training nouns with their meanings. Scores are over the {rows:,} "
        "inflected held-out tokens, of which {unseen_rows:,} have a form that is not in training. The "
        "vectors come from the same small corpus's sentences, far less than MorphoGenLex needs.".format(
            **compared["lattice"]
        )
    )
    return Table(columns, rows, "Four learners on the same held-out nouns (%)", note)
