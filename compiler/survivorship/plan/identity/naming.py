"""Which fields tell, for each key, whether the records that share it are strangers."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Final

from survivorship.rules.entity import Entity
from survivorship.rules.identity import Identity
from survivorship.rules.signals import Signal
from survivorship.rules.spec import Column
from survivorship.rules.types import TEXT

MAX_STAND_INS: Final = 15

# Each pattern must match all of a field's name, in lower case and without spaces or `_`.
_ORGANIZATION: Final = "company|organi[sz]ation|org|business|firm|vendor|supplier|merchant|institution"
_PERSON: Final = "customer|client|person|member|patient|student|employee"
_ORGANIZATION_NAMES: Final = (f"({_ORGANIZATION}|legal|account)name", _ORGANIZATION)
_WHOLE_NAMES: Final = ("fullname", "name", f"(display|{_PERSON})name")
_FIRST_NAME: Final = f"({_PERSON})?(first|given|fore|f)names?"
_LAST_NAME: Final = f"({_PERSON})?(last|family|sur|l)name"
_VARIES_WITHIN_AN_ENTITY: Final = ".*(contact|note|comment|remark|description).*"

Name = tuple[tuple[Column, ...], ...]
"""The ways to give a name, such as whole or in two parts. A record's first way with a value counts."""


@dataclass(frozen=True)
class JudgedKey:
    signal: Signal
    number: int
    names: tuple[Name, ...]
    """The entity's name or, if it has none, the fields that stand in for it."""


def judged_keys(entity: Entity, identity: Identity) -> list[JudgedKey]:
    """The keys that could link records with more names than their signal allows."""
    texts = [field.column for field in entity.fields if field.type == TEXT]
    name = (identity.named_by,) if identity.named_by else _evident_name(entity.name, texts)
    judged = []
    for signal in identity.signals:
        if not signal.max_names or (signal.max_key_size or 0) <= signal.max_names:
            continue
        for number, key in enumerate(signal.keys, 1):
            tested = {column for part in (*key, *(c.columns for c in signal.comparisons)) for column in part}
            names = (name,) if name else _stand_ins(texts, tested)
            if names and not any(tested.issuperset(parts) for parts in name):
                judged.append(JudgedKey(signal, number, names))
    return judged


def _evident_name(entity: str, texts: Sequence[Column]) -> Name:
    def find(*patterns: str) -> tuple[Column, ...]:
        fitting = (c for pattern in patterns for c in texts if re.fullmatch(pattern, _plain(c.name)))
        return tuple(fitting)[:1]

    # The entity `dim_companies` is a company.
    kind = re.sub("ies$", "y", entity.lower().rpartition("_")[2])
    kind = re.sub("(?<!s)s$", "", kind.removesuffix("es") if kind.endswith("sses") else kind)
    own_name = f"({_plain(entity)}|{kind})name"
    if re.fullmatch(f"{_ORGANIZATION}|account", kind):
        # A person's name here is that of a contact.
        found = find(own_name, *_ORGANIZATION_NAMES, "name", "displayname")
        return (found,) if found else ()

    whole, first, last = find(own_name, *_WHOLE_NAMES), find(_FIRST_NAME), find(_LAST_NAME)
    if last and not first:
        # Beside a surname, `name` may hold the first name alone.
        return (whole + last,)
    ways = (whole, first + last) if whole or first else (find(*_ORGANIZATION_NAMES, "contactname"),)
    return tuple(filter(None, ways))


def _stand_ins(texts: Sequence[Column], tested: Collection[Column]) -> tuple[Name, ...]:
    others = [column for column in texts if column not in tested]
    steady = [column for column in others if not re.fullmatch(_VARIES_WITHIN_AN_ENTITY, _plain(column.name))]
    return tuple(((column,),) for column in (steady or others)[:MAX_STAND_INS])


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).lower()
