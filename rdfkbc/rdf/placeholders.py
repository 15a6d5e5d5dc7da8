"""What databases, spreadsheets, data frames and language models write in a cell that has no value."""

import re
from functools import lru_cache

# Letter case tells NA from sodium's Na, NaN from the province of Nan, and missing from the film Missing.
_PLACEHOLDER = re.compile(
    r"NA|nan|NaN|NAN|NaT|-?inf|-?Inf|\\N|[-?._\N{EN DASH}\N{EM DASH}]*|#[A-Z/0]+[!?]|#N/A"
    r"|[<(\[]?(?:blank|empty|missing|BLANK|EMPTY|MISSING)[>)\]]?"
    r"|(?i:[<(\[]?(?:n/[ad]|n\.[ad]|no[ _](?:data|information|value)|null|none|nil|unknown|undefined|unspecified|tb[ad]"
    r"|not[ _](?:applicable|available|found|given|known|mentioned|provided|specified|stated))"
    r"(?-i: in [a-z ]+)?\.?[>)\]]?|<na>|#n/a)"
)


@lru_cache(maxsize=2**12)
def is_placeholder(cell: str) -> bool:
    """An empty cell is one too."""
    return _PLACEHOLDER.fullmatch(cell.strip()) is not None


def require_value(cell: str, column: str) -> str:
    """The cell, unless it is a placeholder."""
    if not cell.strip():
        raise ValueError(f"the {column} is empty. Fill it in, or delete the row")
    if is_placeholder(cell):
        raise ValueError(f"the {column} {cell!r} stands for a missing value. Fill it in, or delete the row")
    return cell
