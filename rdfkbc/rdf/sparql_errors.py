"""Where a query stops being SPARQL, and what would put it right.

Oxigraph reports the furthest place that any rule of its grammar has read, often a line past the mistake, and what
that rule expected. So the parser is asked instead how much of the query could begin a valid one, and a repair is
suggested only if the parser gets further with it (Burke and Fisher, TOPLAS 1987).
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from contextlib import suppress
from difflib import get_close_matches

import pyoxigraph as ox

_TOKEN = re.compile(
    r"""\#[^\r\n]* | <[^<>"{}|^`\x00-\x20]*+> | (?P<long>"{3}|'{3}) (?:\\.|(?!(?P=long)).)*+ (?P=long)?
        | (?P<short>["']) (?:\\.|(?!(?P=short))[^\r\n])*+ (?P=short)?
        | [+-]?\.?\d(?:[eE][+-]|\w|\.(?=\d))* | [?$]\w+ | @[\w-]+ | [\w:](?:[\w:%-]|\\.|\.+(?=[\w:%-]))*
        | <<\(? | \)?>> | \{\| | \|\} | [<>!]= | && | \|\| | \^\^ | \S""",
    re.VERBOSE | re.DOTALL,
)
_BEYOND_ANY_KEYWORD = 40
_CLOSING = {"{": "}", "(": ")", "[": "]"}
_KEYWORDS = (
    *("SELECT", "CONSTRUCT", "DESCRIBE", "ASK", "PREFIX", "BASE", "DISTINCT", "FROM", "WHERE", "GRAPH", "OPTIONAL"),
    *("UNION", "MINUS", "FILTER", "BIND", "VALUES", "EXISTS", "GROUP", "HAVING", "ORDER", "LIMIT", "OFFSET", "COUNT"),
)
_UPDATES = ("INSERT", "DELETE", "WITH", "LOAD", "CLEAR", "DROP", "CREATE", "ADD", "MOVE", "COPY")
_LOOKAHEAD = 5000
_SHOWN_COLUMNS = 60


def syntax_error(query: str, prefixes: Mapping[str, str]) -> str:
    """A message with the line and a marker, or nothing if the query is well formed. It runs no query."""
    if not (error := _parser_message(query, prefixes)):
        return ""
    tokens = _tokens(query)
    # Besides tokens, the parser lists the rules about variables that a well-formed query breaks.
    rule = re.search(r"[A-Z][\w*]*(?: [\w*']+){3,}", " ".join(error.split()))
    if (valid := _valid_tokens(query, prefixes)) < len(tokens):
        token = tokens[valid]
        otherwise = rule[0] if rule else f"`{token[0][:_SHOWN_COLUMNS]}` cannot stand here"
        return _marked(query, *token.span(), _hint(query, token, prefixes) or otherwise)
    if rule:
        return f"The query is not valid. {rule[0]}."
    if bracket := _unclosed(tokens):
        return _marked(query, *bracket.span(), f"this `{bracket[0]}` is never closed")
    end = tokens[-1].end() if tokens else 0
    return _marked(query, end, end, "the query ends too early")


def _tokens(query: str) -> list[re.Match[str]]:
    return [token for token in _TOKEN.finditer(query) if not token[0].startswith("#")]


def _valid_tokens(query: str, prefixes: Mapping[str, str]) -> int:
    """How many of them could begin a query."""
    return bisect_left(_tokens(query), True, key=lambda token: not _could_go_on(query[: token.end()], prefixes))


def _could_go_on(start: str, prefixes: Mapping[str, str]) -> bool:
    """Only after a valid start does the parser skip these spaces."""
    place = re.search(r"(\d+):(\d+)", _parser_message(f"{start}\n{' ' * _BEYOND_ANY_KEYWORD}\0", prefixes))
    return bool(place and (int(place[1]), int(place[2])) > (start.count("\n") + 2, _BEYOND_ANY_KEYWORD))


def _parser_message(query: str, prefixes: Mapping[str, str]) -> str:
    """Oxigraph refuses this dataset after it has parsed the query, and so evaluates nothing."""
    try:
        with suppress(ValueError):
            ox.Store().query(query, prefixes=dict(prefixes), default_graph=[], use_default_graph_as_union=True)
    except SyntaxError as error:
        return str(error)
    return ""


def _hint(query: str, token: re.Match[str], prefixes: Mapping[str, str]) -> str | None:
    text, known = token[0], [*prefixes, *re.findall(r"(?i)\bPREFIX\s+([^\s:]*):", query)]
    if (name := re.match(r"([^\W\d_][\w.-]*|):", text)) and name[1] not in known:
        close = " or ".join(f"`{each}:`" for each in get_close_matches(name[1], set(known)))
        remedy = f"Write {close}, or declare it" if close else "Declare it"
        return f"the prefix `{name[0]}` is unknown. {remedy} with PREFIX"
    if text[0] in "\"'" and (len(text) == 1 or text[-1] != text[0]):
        return "this string is never closed"
    if re.fullmatch("<[^:]*>", text):
        return "this IRI is not absolute. Write all of it, or a prefixed name"
    if text.upper() in _UPDATES:
        return "this is an update. Only SELECT, ASK, CONSTRUCT and DESCRIBE are answered"

    def tokens_left(repaired: str) -> int:
        """An early end counts as one more."""
        is_broken = bool(_parser_message(repaired, prefixes))
        return len(_tokens(repaired)) - _valid_tokens(repaired, prefixes) + is_broken

    query = query[: token.end() + _LOOKAHEAD]
    left, _, hint = min(
        (tokens_left(query[: token.start()] + new + query[token.end() :]), rank, hint)
        for rank, (new, hint) in enumerate(_repairs(text))
    )
    # Any repair gets past a token or two.
    return hint if not left or left < tokens_left(query) - 4 else None


def _repairs(text: str) -> Iterator[tuple[str, str]]:
    """What to try in the place of a token, the likeliest first."""
    shown = text[:_SHOWN_COLUMNS]
    for keyword in get_close_matches(text.upper(), _KEYWORDS, n=1):
        yield keyword, f"`{shown}` is no keyword. Write `{keyword}`"
    for missing in (";", ".", ")", "]", "}", "{", "BY", ","):
        yield f" {missing} {text}", f"a `{missing}` is missing before `{shown}`"
    if not text.isalpha():
        yield " ", f"`{shown}` is not needed here"
    else:
        yield "STR", f"`{shown}` is no function of SPARQL"
        yield "?x", f"`{shown}` is a bare word. Write a ?variable, a prefixed name or a quoted string"


def _unclosed(tokens: list[re.Match[str]]) -> re.Match[str] | None:
    opened = []
    for token in tokens:
        if token[0] in _CLOSING:
            opened.append(token)
        elif opened and token[0] == _CLOSING[opened[-1][0]]:
            opened.pop()
    return opened[-1] if opened else None


def _marked(query: str, start: int, end: int, hint: str) -> str:
    """With the line before, where a missing separator belongs. A long line is cut around the marker."""
    *earlier, before = query[:start].expandtabs(1).split("\n")
    after = query[start:].expandtabs(1).partition("\n")[0].rstrip()[:_SHOWN_COLUMNS]
    number, shown = len(earlier) + 1, before[-_SHOWN_COLUMNS:]
    return "\n".join(
        [
            f"Line {number}, column {len(before) + 1}: {hint}.",
            *(f"{number - 1:>3} | {line.rstrip()[-2 * _SHOWN_COLUMNS :]}" for line in earlier[-1:]),
            f"{number:>3} | {shown}{after}",
            f"    | {' ' * len(shown)}{'^' * max(min(end - start, len(after)), 1)}",
        ]
    )
