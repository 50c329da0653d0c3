"""`survivorship init`."""

import os
import shlex
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from survivorship.commands.support.options import Project, json_option, project_options
from survivorship.errors import UserError, unknown

if TYPE_CHECKING:
    from survivorship.commands.starting.proposal import Proposal


class _TakesSeveralSources(click.Command):
    """click gives an option a fixed number of values, so `--from A B` becomes `--from A --from B`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spread: list[str] = []
        is_listing = False
        for argument in args:
            if argument.startswith("-"):
                is_listing = argument.partition("=")[0] == "--from"
            elif is_listing and spread[-1] != "--from":
                spread.append("--from")
            spread.append(argument)
        return super().parse_args(ctx, spread)


def _entity_name(context: click.Context, parameter: click.Parameter, name: str) -> str:
    from survivorship.rules.shape import entity_name

    try:
        return entity_name(name)
    except ValueError as error:
        raise click.BadParameter(str(error)) from error


@click.command(cls=_TakesSeveralSources)
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--from",
    "sources",
    multiple=True,
    required=True,
    metavar="SOURCE...",
    help="Files or, in a dbt project, models, seeds and `source.table` names.",
)
@click.option("--entity", default="record", show_default=True, callback=_entity_name, help="What a row is.")
@click.option("--delimiter", help="What separates the values in CSV files, where that is in doubt.")
@click.option("--encoding", help="Of CSV files: utf-8 (the default), utf-16 or latin-1.")
@click.option("--header-row", type=int, help="The row of column names, where that is in doubt.")
@click.option("--pad-rows", is_flag=True, default=None, help="Accept CSV rows that have too few values.")
@click.option("--sheet", "sheets", multiple=True, help="A workbook's sheet. Repeat it to make each a source.")
@click.option("--path", help="The dotted path to the array of records in JSON files.")
@json_option
@project_options
def command(
    project: Project,
    folder: Path | None,
    sources: tuple[str, ...],
    entity: str,
    sheets: tuple[str, ...],
    as_json: bool,
    **file_options: Any,
) -> None:
    """Write first rules from your data.

    With DIR, make a DuckDB project there from files. Without it, add a rule file to this dbt project.
    Nothing is overwritten.
    """
    from survivorship.commands.starting import project as writing
    from survivorship.commands.starting.inputs import places_in_project
    from survivorship.commands.starting.rule_text import rule_text
    from survivorship.commands.starting.summary import guesses, show
    from survivorship.commands.support.terminal import print_json, progress
    from survivorship.rules.files import kind_of

    root = folder.resolve() if folder else project.root
    if not folder and not writing.is_project(root):
        raise UserError(
            "This is no dbt project. To start one, name its folder: survivorship init DIR --from FILE..."
        )
    options = {key: value for key, value in file_options.items() if value is not None}
    are_files = folder or any(kind_of(name) or Path(name).is_file() for name in sources)
    if not are_files and (options or sheets):
        raise UserError("The options for reading files do not apply to models.")
    places = places_in_project(root, sources) if are_files else {}
    writing.check_room(root, entity, places)

    notes: list[str] = []
    with progress("Reading the sources") as say:
        if are_files:
            proposal, notes = _from_files(places, options, sheets, entity, say)
        else:
            proposal = _from_models(project, sources, entity, say)
        say("Writing the project")
        written = writing.write(root, entity, rule_text(proposal), places)

    if as_json:
        print_json({"project": str(root), "written": written, **guesses(proposal), "notes": notes})
        return
    copies = [place for place in places.values() if place in written]
    there = "" if root == Path.cwd() else f"cd {shlex.quote(str(folder or root))} && "
    ending = [
        *([f"The rules read copies of your files: {', '.join(copies)}."] if copies else []),
        f"Wrote {os.path.normpath((folder or root) / writing.rule_path(entity))}. Check it, then:",
        f"  {there}survivorship run",
    ]
    show(proposal, notes, ending)


def _from_files(
    places: Mapping[Path, str],
    options: Mapping[str, Any],
    sheets: Sequence[str],
    entity: str,
    say: Callable[[str], None],
) -> tuple["Proposal", list[str]]:
    from survivorship.commands.starting.inputs import file_tables
    from survivorship.commands.starting.proposal import propose
    from survivorship.commands.starting.tables import Data
    from survivorship.warehouses import warehouses

    try:
        from survivorship.commands.starting.macros import LocalFiles
    except ImportError as error:
        raise UserError(
            f"Reading files needs {error.name}. Install this package with its extra [duckdb]."
        ) from error
    local = LocalFiles()
    tables = file_tables(local, places, options, sheets)
    return propose(Data(warehouses()["duckdb"], local.query), entity, tables, say), local.notes


def _from_models(
    project: Project, names: Sequence[str], entity: str, say: Callable[[str], None]
) -> "Proposal":
    from survivorship.commands.starting.inputs import model_tables
    from survivorship.commands.starting.proposal import propose
    from survivorship.commands.starting.tables import Data
    from survivorship.commands.support.dbt import Dbt
    from survivorship.warehouses import warehouses

    dbt = Dbt(project)
    if dbt.adapter_type not in warehouses():
        raise UserError(unknown("warehouse", dbt.adapter_type, warehouses()))
    with dbt.connected():
        return propose(Data(warehouses()[dbt.adapter_type], dbt.query), entity, model_tables(dbt, names), say)
