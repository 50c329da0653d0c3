"""Writing what `init` proposes. Nothing is written until all is known to fit, and nothing is overwritten."""

import filecmp
import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from survivorship.commands.starting.rule_text import SCHEMA_FILE
from survivorship.commands.support.compiling import apply_changes, load_entities, pending_changes
from survivorship.commands.support.dbt import install_copy
from survivorship.errors import MistakesError, UserError
from survivorship.plan.models import plan_models
from survivorship.rules.document import Document
from survivorship.rules.entity import read_entity
from survivorship.rules.schema import schema_text
from survivorship.warehouses import dialects, warehouses

_NEW_PROJECT = {
    "dbt_project.yml": """\
name: golden_records
config-version: 2
profile: golden_records

flags:
  send_anonymous_usage_stats: false
""",
    "profiles.yml": """\
golden_records:
  target: local
  outputs:
    local:
      type: duckdb
      # Beside this file, from whichever folder dbt is started.
      path: "{{ flags.PROFILES_DIR }}/golden.duckdb"
""",
}
# dbt-duckdb takes a database's name from its path, read as a URL, and accepts another only as an alias.
_NAMED_DATABASE = """\
      # dbt-duckdb misreads the name in a path with a #. Since `golden` is open already, nothing is attached.
      database: golden
      attach: [{path: golden.duckdb, alias: golden}]
"""
_IGNORED = """\
# These hold the records themselves.
/data/
*.duckdb
*.duckdb.wal

/logs/
/target/
.user.yml
"""
_PACKAGE = "dbt_packages/survivorship"
_GENERATED = (_PACKAGE, "macros/survivorship", "models/survivorship", "golden.duckdb")


def rule_path(entity: str) -> str:
    return f"rules/{entity}.yml"


def is_project(root: Path) -> bool:
    return (root / "dbt_project.yml").exists()


def check_room(root: Path, entity: str, places: Mapping[Path, str]) -> None:
    """Raises UserError if anything stands where `init` would write."""
    wanted = [rule_path(entity), *([] if is_project(root) else [*_NEW_PROJECT, *_GENERATED])]
    for path, place in places.items():
        if not ((root / place).is_file() and filecmp.cmp(path, root / place, shallow=False)):
            wanted.append(place)
    taken = [name for name in wanted if os.path.lexists(root / name)]
    if is_project(root) and not taken:
        taken = [each.file for each in load_entities(root) if each.name.casefold() == entity.casefold()]
    elif not taken:
        taken = [f"rules/{path.name}" for path in root.glob("rules/*.y*ml")]
    if taken:
        remedy = (
            "Name another entity with --entity, or move"
            if is_project(root)
            else "Choose another folder, or move"
        )
        raise UserError(f"Nothing was written. {remedy} what is already in {root}: {', '.join(taken)}.")


def write(root: Path, entity: str, rules: str, places: Mapping[Path, str]) -> list[str]:
    """Gives the paths of what the user may want to open."""
    _check_rules(entity, rules)
    is_new = not is_project(root)
    texts = {rule_path(entity): rules, **(_NEW_PROJECT if is_new else {})}
    if is_new and "#" in str(root.resolve()):
        texts["profiles.yml"] += _NAMED_DATABASE
    optional = {f"rules/{SCHEMA_FILE}": schema_text(), **({".gitignore": _IGNORED} if is_new else {})}
    texts |= {name: text for name, text in optional.items() if not os.path.lexists(root / name)}
    copies = {path: place for path, place in places.items() if not (root / place).exists()}
    for path, place in copies.items():
        (root / place).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, root / place)
    for name, text in texts.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        with (root / name).open("x", encoding="utf-8", newline="\n") as stream:
            stream.write(text)
    if is_new:
        # With the models and the package in place, plain `dbt build` works too.
        install_copy(root / _PACKAGE)
        apply_changes(root, pending_changes(root))
    return [*texts, *copies.values()]


def _check_rules(name: str, rules: str) -> None:
    try:
        entity = read_entity(Document(rules, rule_path(name)), dialects())
        for warehouse in entity.warehouses:
            plan_models(entity, warehouses()[warehouse])
    except MistakesError as error:
        raise UserError(
            f"Nothing was written, since the rules for these sources would not compile.\n\n{error}"
        ) from error
