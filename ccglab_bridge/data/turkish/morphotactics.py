"""Tags that no Turkish word combines, though the treebank cannot show it.

Tenses and participles fill one slot, and participles take case, so a learner would give a tense case too.
"""

from ccglab_bridge.data.turkish.suffixation import CASES, POSSESSIVES, SUFFIXES


def _starting(*starts: str) -> str:
    return " ".join(tag for tag in SUFFIXES if tag.startswith(starts))


_TENSES = "PST INFR FUT HAB PROG IPFV IMP OPT OBLIG COND"
# -ken and -cesine follow any predicate, so they are not here.
_CONVERBS = "CVB.SEQ CVB.MAN CVB.TEMP CVB.DUR CVB.PRIV CVB.SINCE"
_OF_VERBS = f"RECP REFL CAUS PASS CELER POT NEG {_TENSES} {_CONVERBS} {_starting('NFIN', 'MSDR', 'PTCP.')}"
_OF_NOUNS = " ".join(("SG", "PL", "NOM", *CASES, *POSSESSIVES))
_NO_VERBS = f"N PRO ADJ ADV ADP DET NUM PART {_starting('N.', 'ADJ.', 'ADV.')}"

NEVER_TOGETHER = (
    (f"{_TENSES} {_CONVERBS}", _OF_NOUNS),
    (_CONVERBS, "1SG 2SG 3SG 1PL 2PL 3PL"),
    # The table's own `IMP` with `FORM` stays allowed.
    (f"{_TENSES} {_CONVERBS} {_NO_VERBS}", "FORM"),
    (_NO_VERBS, _OF_VERBS),
)
