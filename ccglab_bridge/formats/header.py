"""The comment in which a trained grammar records how its weights are to be read."""

import re
from pathlib import Path
from typing import Any, get_args

from ccglab_bridge.ccg.grammar import Estimator, Scoring, Version
from ccglab_bridge.ccg.rules import RULE_NAMES, rules_named
from ccglab_bridge.errors import InputError

FORMATS = ("1", "2")
"""Format 2 adds `segment` and `skip-unknown`. A grammar with neither is written as 1, for older releases."""
_NAMES = "format|estimator|version|rules|normal-form|guess-unknown|segment|skip-unknown"
# A comment that opens with the program's name is the header if it goes on to a setting.
_HEADER = re.compile(
    rf"^[ \t]*[%;]+[ \t]*ccglab-bridge[ \t]*(?::(?=.*=|[ \t]*(?:{_NAMES})\b)|(?=(?:{_NAMES})[ \t]*=))"
    r"(?P<settings>(?:[ \t]*[\w-]+[ \t]*=[ \t]*(?:\S*,[ \t]+(?=-?[<>]))*\S*)*)(?P<note>.*)",
    re.MULTILINE | re.IGNORECASE,
)
_SETTING = re.compile(r"([\w-]+)\s*=\s*(.*?)[\s,;]*(?=\s[\w-]+\s*=|$)")

_SWITCH = {"on": True, "off": False}
_VALUES: dict[str, dict[str, Any]] = {
    "estimator": {value: value for value in get_args(Estimator)},
    "version": {value: value for value in get_args(Version)},
    **dict.fromkeys(("normal-form", "guess-unknown", "segment", "skip-unknown"), _SWITCH),
}


def header_text(scoring: Scoring) -> str:
    """The header, without its comment sign."""
    fields = [
        f"format={FORMATS[scoring.segment or scoring.skip_unknown]}",
        f"estimator={scoring.estimator}",
        f"version={scoring.version}",
    ]
    if scoring.rules is not None:
        fields.append("rules=" + ",".join(name for name in RULE_NAMES if name in scoring.rules))
    if scoring.normal_form is not None:
        fields.append(f"normal-form={'on' if scoring.normal_form else 'off'}")
    if scoring.guess_unknown:
        fields.append("guess-unknown=on")
    if scoring.segment:
        fields.append("segment=on")
    if scoring.skip_unknown:
        fields.append("skip-unknown=on")
    return "ccglab-bridge: " + " ".join(fields)


def without_header(comments: str) -> str:
    """`comments` with only the note, if any, that follows the header's settings."""
    return _HEADER.sub(lambda found: found["note"].strip() and "%" + found["note"], comments)


def read_header(text: str, path: str | Path) -> Scoring:
    """The scoring that a file's header states; without one, CCGlab's."""
    settings: dict[str, Any] = {}
    for found in _HEADER.finditer(text):
        try:
            note = found["note"].strip()
            if not found["settings"] or re.search(
                rf"(?:{_NAMES})\s*[=:]|^(?:{_NAMES})\b", note, re.IGNORECASE
            ):
                raise InputError(f"expected header settings such as estimator=likelihood, found `{note}`")
            for name, value in _settings(found["settings"].lower()).items():
                if settings.setdefault(name, value) != value:
                    raise InputError(f"an earlier header gives another {name.replace('_', '-')}")
        except InputError as error:
            raise InputError(error.reason, path, text.count("\n", 0, found.start()) + 1) from None
    return Scoring(**settings)


def _settings(fields: str) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for name, value in _SETTING.findall(fields):
        if name == "format":
            if value not in FORMATS:
                raise InputError(f"written in format {value}; upgrade ccglab-bridge to read it")
        elif name == "rules":
            settings["rules"] = rules_named(value)
        elif name not in _VALUES:
            raise InputError(f"unknown header setting {name!r}; expected rules, {', '.join(_VALUES)}")
        elif value not in _VALUES[name]:
            raise InputError(f"{name} is {value!r}; expected {' or '.join(_VALUES[name])}")
        else:
            settings[name.replace("-", "_")] = _VALUES[name][value]
    return settings
