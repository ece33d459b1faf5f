"""The tokens of CCGlab's text formats, and names written back as tokens."""

import re

from ccglab_bridge.ccg.names import Name, escaped, exact_symbol, fold, is_bare, quoted, remembered, symbol
from ccglab_bridge.errors import InputError

STRING = r'"(?:[^"\\\n]|\\.)*"'
BARRED = r"\|(?:[^|\\\n]|\\.)*\|"
_SYMBOL = rf'(?:[^\s:=.,;\\/()\[\]^*+%!"|&-]+|-(?!->)|&(?!i)|{BARRED})+'
TOKEN = re.compile(rf"%.*|{STRING}|{_SYMBOL}|:[ \t]*=|-->|&i|\S")
"""Comments are tokens too."""
_NAME = re.compile(f"{STRING}|{_SYMBOL}")
_PIECE = re.compile(rf"({BARRED})|\\(.)|([^|\\]+)", re.DOTALL)
_NUMBER = re.compile(r"([-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+))(?:[edfsl]([-+]?[0-9]+))?", re.IGNORECASE)
_LARGEST_SINGLE_FLOAT = 3.4028235e38
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)

# To Lisp, NIL is the empty list under any spelling; this lower-case symbol stands in for the word.
_NIL = "|nil|"


def is_name(token: str) -> bool:
    return token.isalnum() or _NAME.fullmatch(token) is not None


def string_text(token: str) -> str:
    """What stands between a token's delimiters, unescaped."""
    return _ESCAPE.sub(r"\1", token[1:-1]) if "\\" in token else token[1:-1]


def read_name(token: str) -> Name:
    """A string or a symbol, with Lisp's escapes."""
    if token[0] == '"':
        return quoted(string_text(token))
    if token == _NIL:
        return symbol("nil")
    if "|" not in token and "\\" not in token:
        return symbol(token)
    pieces = [
        (string_text(barred) if barred else single, plain) for barred, single, plain in _PIECE.findall(token)
    ]
    key = exact_symbol("".join(exact + fold(plain) for exact, plain in pieces)).key
    return Name(key, "".join(exact + plain for exact, plain in pieces))


def name_token(name: Name) -> str:
    """One token that both this package and a Lisp reader take for `name`, in its own spelling if possible."""
    return _name_token(name, name.text)


@remembered
def _name_token(name: Name, spelling: str) -> str:
    if "\n" in spelling or "\r" in spelling:
        raise InputError(f"the name {spelling!r} has a line break, which CCGlab's files cannot hold")
    if name.is_quoted:
        return name.key
    if name.key == "NIL":
        return _NIL
    if is_bare(spelling) and fold(spelling) == name.key:
        return spelling
    spelled = re.sub(r"[\W\d_]+", lambda found: escaped(found[0], "|"), spelling)
    if spelled and read_name(spelled) == name:
        return spelled
    return name.key if name.key[0] == "|" else escaped(name.key, "|")


@remembered
def read_constant(content: str) -> Name:
    """The name of the constant that Lisp holds as the string `content`: `!ev` is "EV"."""
    if _NAME.fullmatch(content):
        name = read_name(content)
        if name.key == content and (not name.is_quoted or read_constant(name.text) != name):
            return name
    elif symbol(content).key == content:
        return symbol(content)
    return quoted(content)


def constant_string(name: Name) -> str:
    """The Lisp string for a constant. Distinct constants get distinct strings."""
    return escaped(name.text if read_constant(name.text) == name else name.key, '"')


def read_weight(token: str) -> float | None:
    """A Lisp number that fits a single float."""
    if not (found := _NUMBER.fullmatch(token)):
        return None
    weight = float(f"{found[1]}e{found[2] or 0}")
    return weight if abs(weight) <= _LARGEST_SINGLE_FLOAT else None
