"""Noticing that an entity's stored tables would be left behind.

To a run, an entity with a new name or schema is a new entity. Only the compiler sees both, since the
files that it wrote last time are still there. An entity that keeps state has its home in its volumes model.
"""

import ast
import json
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from survivorship.errors import UserError
from survivorship.rules.entity import Entity
from survivorship.rules.renames import Home

_HOME_LINE = "{{# The custom database and schema of the stored tables: {} #}}\n"


def home_of(entity: Entity, settings: Mapping[str, Any]) -> Home:
    """From the rule file's `config`, or else from dbt_project.yml. Empty text stands for none."""
    blocks = [settings.get("models")]
    for name in (settings.get("name"), "survivorship", entity.name):
        blocks.append(blocks[-1].get(name) if isinstance(blocks[-1], dict) else None)
    configs = [block for block in (*blocks, entity.config.for_model("volumes")) if isinstance(block, dict)]

    def setting(key: str) -> str:
        given = [config[name] for config in configs for name in (key, f"+{key}") if name in config]
        return str(given[-1] or "") if given else ""

    return Home(entity.name, setting("schema"), setting("database"))


def home_line(home: Home) -> str:
    """Ends the volumes model."""
    written = json.dumps([home.database, home.schema])
    return _HOME_LINE.format(re.sub("[#{}]", lambda found: f"\\u{ord(found[0]):04x}", written))


def check_homes(
    entities: Sequence[Entity],
    settings: Mapping[str, Any],
    generated: Mapping[PurePosixPath, str],
    forgotten: Collection[str],
) -> None:
    """Raises UserError where no entity takes over the tables of one that the `generated` files have."""
    homes = {entity.name: home_of(entity, settings) for entity in entities}
    known = list(homes.values())
    for entity in entities:
        for former in entity.former_homes:
            known.append(_filled(former, homes[entity.name]))
            if former.entity != entity.name and known[-1] == homes.get(former.entity):
                raise UserError(
                    f"{entity.file} is `renamed_from` {former.entity}, which still has a rule file."
                )
    compiled = {path.parent.name for path in generated}
    may_be_renamed = any(entity.keeps_state or entity.name not in compiled for entity in entities)
    for path, text in generated.items():
        name = path.parent.name
        if path.name != f"{name}__volumes.sql" or name in forgotten:
            continue
        before = _home_in(name, text, next((e for e in entities if e.name == name), None), settings)
        if not any(_is_same(before, each) for each in known) and (name in homes or may_be_renamed):
            raise UserError(_left_behind(before, homes.get(name)))


def _filled(home: Home, now: Home) -> Home:
    schema, database = (
        getattr(now if getattr(home, key) is None else home, key) for key in ("schema", "database")
    )
    return Home(home.entity, schema, database)


def _is_same(before: Home, other: Home) -> bool:
    """A setting that dbt_project.yml works out with Jinja cannot be compared with a plain one."""
    pairs = ((before.schema or "", other.schema or ""), (before.database or "", other.database or ""))
    return before.entity == other.entity and all(
        old == new or ("{{" in old and "{{" not in new and bool(new)) for old, new in pairs
    )


def _home_in(name: str, text: str, entity: Entity | None, settings: Mapping[str, Any]) -> Home:
    if found := re.search(r"stored tables: (\[.*\]) #}", text):
        database, schema = json.loads(found[1])
        return Home(name, schema, database)
    # Models of package interface 1 have no such line, and show the rule file's part in their config.
    written = {
        key: ast.literal_eval(value) for key, value in re.findall(r"\b(schema|database)=('[^']*')", text)
    }
    unset = Home(name, "", "")
    inherited = (
        home_of(replace(entity, config=replace(entity.config, written={})), settings) if entity else unset
    )
    return replace(inherited, **written)


def _left_behind(before: Home, now: Home | None) -> str:
    moved = {"entity": before.entity} if now is None else {}
    for key in ("schema", "database"):
        if getattr(before, key) != (getattr(now, key) if now else ""):
            moved[key] = json.dumps(getattr(before, key))
    written = ", ".join(f"{key}: {value}" for key, value in moved.items())
    cause = "is moving to another schema or database" if now else "has no rule file any more"
    return (
        f"Nothing was written. {before.entity} {cause}, and its ids, history and erasures would be left"
        " behind.\n"
        f"To carry them over, give {'its' if now else 'the renamed'} rule file this line:\n"
        f"  renamed_from: {{{written}}}\n"
        f"To leave them, or if it never ran: survivorship compile --forget {before.entity}"
    )
