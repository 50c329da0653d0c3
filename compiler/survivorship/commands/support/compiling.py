"""A project's rule files, and keeping its generated files in step with them."""

import os
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from survivorship.commands.support.homes import check_homes, home_line, home_of
from survivorship.emit.files import Layout, entity_files, header
from survivorship.errors import Mistake, MistakesError, UserError, unknown
from survivorship.rules.document import Document
from survivorship.rules.entity import Entity, read_entity
from survivorship.rules.erasing import follow_erasures
from survivorship.warehouses import dialects


@dataclass(frozen=True)
class Changes:
    entities: list[Entity]
    written: dict[PurePosixPath, str]
    deleted: list[PurePosixPath]


def load_entities(root: Path) -> list[Entity]:
    """Raises MistakesError with the mistakes of all the files."""
    if not (root / "dbt_project.yml").is_file():
        raise UserError(f"{root} has no dbt_project.yml. Run this in a dbt project, or pass --project-dir.")
    entities: dict[str, Entity] = {}
    mistakes: list[Mistake] = []
    for path in sorted((root / "rules").rglob("*")):
        if path.suffix.lower() not in (".yml", ".yaml") or path.name.startswith("."):
            continue
        try:
            document = Document.read(path, path.relative_to(root).as_posix())
            entity = read_entity(document, dialects())
        except MistakesError as error:
            mistakes += error.mistakes
            continue
        first = entities.setdefault(entity.name.casefold(), entity)
        if first is not entity:
            mistakes.append(
                Mistake(document.position(("entity",)), f"{first.file} defines `{first.name}` too.")
            )
    if mistakes:
        raise MistakesError(mistakes)
    return follow_erasures(list(entities.values()))


def load_entity(root: Path, name: str) -> Entity:
    entities = {entity.name: entity for entity in load_entities(root)}
    if name not in entities:
        raise UserError(unknown("entity", name, entities))
    return entities[name]


def pending_changes(root: Path, forgotten: Collection[str] = ()) -> Changes:
    """What compiling would write and delete. It fails if that would touch a file that is not ours.

    It also fails where stored tables would be left behind, unless their entity is among the `forgotten`.
    """
    entities, settings = load_entities(root), project_settings(root)
    layout = _layout(settings)
    wanted: dict[PurePosixPath, str] = {}
    mistakes: list[Mistake] = []
    for entity in entities:
        try:
            wanted |= entity_files(entity, layout)
        except MistakesError as error:
            mistakes += error.mistakes
        if (volumes := layout.models / entity.name / f"{entity.model('volumes')}.sql") in wanted:
            wanted[volumes] += home_line(home_of(entity, settings))
    if mistakes:
        raise MistakesError(mistakes)

    ours = dict(_generated_files(root, layout))
    check_homes(entities, settings, ours, forgotten)
    if not entities and not ours:
        raise UserError(f"There is no rule file in {root / 'rules'}. Write one, or run `survivorship init`.")
    if foreign := [str(p) for p in wanted if p not in ours and os.path.lexists(root / p)]:
        listed = "\n  ".join(foreign)
        raise UserError(
            f"Nothing was written, since these files are not generated ones. Move them:\n  {listed}"
        )
    written = {path: text for path, text in wanted.items() if ours.get(path) != text}
    return Changes(entities, written, sorted(ours.keys() - wanted.keys()))


def apply_changes(root: Path, changes: Changes) -> None:
    for path in changes.deleted:
        (root / path).unlink()
        for folder in (root / path).parents:
            if any(folder.iterdir()):
                break
            folder.rmdir()
    for path, text in changes.written.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text, encoding="utf-8", newline="\n")


def project_settings(root: Path) -> dict[str, object]:
    settings = Document.read(root / "dbt_project.yml", "dbt_project.yml").data
    return settings if isinstance(settings, dict) else {}


def _layout(settings: Mapping[str, object]) -> Layout:
    def folder(key: str, usual: str) -> PurePosixPath:
        listed = settings.get(key)
        plain = [path for path in listed if "{{" not in path] if isinstance(listed, list) else []
        return PurePosixPath(usual if usual in plain or not plain else plain[0], "survivorship")

    return Layout(folder("macro-paths", "macros"), folder("model-paths", "models"))


def _generated_files(root: Path, layout: Layout) -> Iterator[tuple[PurePosixPath, str]]:
    for folder in (layout.macros, layout.models):
        for found in (root / folder).rglob("*"):
            if found.is_file() and not found.is_symlink():
                path = folder / found.relative_to(root / folder).as_posix()
                text = found.read_text(encoding="utf-8-sig", errors="replace")
                if text.partition("\n")[0] == header(path):
                    yield path, text
