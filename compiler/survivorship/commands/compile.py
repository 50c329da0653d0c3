"""`survivorship compile`."""

import json

import click

from survivorship.commands.support.options import Project, json_option, project_options
from survivorship.errors import UserError


@click.command()
@click.option("--check", is_flag=True, help="Write nothing, and fail if the generated files are out of date.")
@click.option(
    "--forget",
    multiple=True,
    metavar="ENTITY",
    help="Leave behind the stored tables of an entity that was removed, renamed or moved.",
)
@json_option
@project_options
def command(project: Project, check: bool, forget: tuple[str, ...], as_json: bool) -> None:
    """Turn the rule files into dbt macros and models."""
    from survivorship.commands.support.compiling import apply_changes, pending_changes
    from survivorship.commands.support.dbt import renew_copy

    changes = pending_changes(project.root, forget)
    written, deleted = list(map(str, changes.written)), list(map(str, changes.deleted))
    if not check:
        apply_changes(project.root, changes)
        renew_copy(project.root)
    names = [entity.name for entity in changes.entities]
    if as_json:
        click.echo(json.dumps({"entities": names, "written": written, "deleted": deleted}, indent=2))
    if check and (written or deleted):
        raise UserError(
            "These files are out of date. Run `survivorship compile`.\n  " + "\n  ".join(written + deleted)
        )
    if not as_json:
        summary = (
            f"{len(written)} files written, {len(deleted)} deleted" if written or deleted else "up to date"
        )
        click.echo(f"{', '.join(names) or 'No entities'}: {summary}.")
