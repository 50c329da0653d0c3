"""Whether one name is another spelling of a second. Redshift has no edit distance, so this needs none."""

from typing import Final

from survivorship.plan.sql import case, indent
from survivorship.warehouses.base import Warehouse

_PUNCTUATION: Final = "[-.,;:!?&+*/#()_'\"\u2019\u201c\u201d«»、。・]"
_FILLERS: Final = (
    "the|and|mr|mrs|ms|miss|dr|co|company|corp|corporation|inc|incorporated|ltd|limited"
    "|llc|llp|plc|pty|gmbh|ag|sa|sarl|srl|bv|nv"
)
# ASCII, Arabic, Persian, Devanagari and full-width.
_DIGITS: Final = "0-9\u0660-\u0669\u06f0-\u06f9\u0966-\u096f\uff10-\uff19"
# The engines' `lower` disagree on these: a dotted I, and the two forms of sigma.
_LOWERED_FIRST: Final = {"\u0130": "i", "\u03a3": "\u03c3", "\u03c2": "\u03c3"}

_LETTERS_COMPARED: Final = 32
_START: Final = 4
_LONG_NAME: Final = 8


def plain_words(warehouse: Warehouse, name: str) -> str:
    """In lower case, without punctuation, titles or legal forms. `The Acme Co.` is `acme`, amid spaces."""
    for letter, lowered in _LOWERED_FIRST.items():
        name = f"replace({name}, {warehouse.literal(letter)}, {warehouse.literal(lowered)})"
    words = warehouse.remove(f"lower({name})", _PUNCTUATION)
    # Each word gets spaces of its own, since removing one takes those around it.
    return warehouse.remove(f"' ' || replace({words}, ' ', '  ') || ' '", f" ({_FILLERS}) ")


def letters(words: str) -> str:
    return f"replace({words}, ' ', '')"


def marks(warehouse: Warehouse, words: str) -> str:
    """Digits and lone letters, which are no typos: they tell `Person 1` from `Person 2`."""
    return warehouse.remove(words, f"[^ {_DIGITS}]{{2,}}| ")


def is_spelling_of(warehouse: Warehouse, name: str, other: str) -> str:
    """Both are tables with `letters`, `size` and `marks`.

    Each letter must stand within one place of where the other name has it. That forgives a dropped letter,
    two swapped ones and a cut-off end. One letter may be wrong too, or two in a long name.
    """

    def wrong(first: int, last: int) -> str:
        terms = []
        for place in range(first, last + 1):
            nearby = f"substring({other}.letters, {max(place - 1, 1)}, {min(place + 1, 3)})"
            is_found = warehouse.contains(nearby, f"substring({name}.letters, {place}, 1)")
            terms.append(f"case when {name}.size < {place} or {is_found} then 0 else 1 end")
        return "(\n" + indent("\n+ ".join(terms)) + "\n)"

    return case(
        [
            (f"{name}.marks <> '' and {name}.marks <> {other}.marks", "false"),
            # Ann and Amy differ, however long the surname that they share.
            (f"{wrong(1, _START)} > {case([(f'{name}.size < {_START}', '0')], '1')}", "false"),
        ],
        f"{wrong(1, _LETTERS_COMPARED)} <= {case([(f'{name}.size < {_LONG_NAME}', '1')], '2')}",
    )
