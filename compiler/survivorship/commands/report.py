"""`survivorship report`."""

from datetime import UTC, datetime
from pathlib import Path

import click

from survivorship.commands.support.inspecting import opened, vars_option
from survivorship.commands.support.options import Project, json_option, project_options


@click.command()
@click.argument("entity")
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, resolve_path=True, path_type=Path),
    help="The file to write.  [default: ENTITY_report.html in dbt's target folder]",
)
@click.option(
    "--limit",
    type=click.IntRange(0, 10_000),
    help="The most rows in each list. With 0 the page holds only counts.  [default: 500]",
)
@json_option
@vars_option
@project_options
def command(
    project: Project,
    entity: str,
    output: Path | None,
    limit: int | None,
    as_json: bool,
    variables: str | None,
) -> None:
    """Write one self-contained HTML page for the data's owner."""
    from survivorship.commands import printable
    from survivorship.commands.support.compiling import pending_changes
    from survivorship.commands.support.dbt import target_folder
    from survivorship.commands.support.terminal import print_json
    from survivorship.report.findings import gather
    from survivorship.report.page import render

    with opened(project, entity, variables) as (built, say):
        # Taken first, so that an erasure during the reading counts as later than the page.
        made_at = datetime.now(UTC)
        found = gather(built, limit, say)
        say("Writing the page")
        is_edited = any(entity in path.parts[-3:-1] for path in pending_changes(project.root).written)
        warnings = [
            f"The models are out of step with {built.entity.file}, so the golden records may have been built"
            " by other rules than this report names. `survivorship run` builds them again."
        ] * is_edited
        page = render(found, made_at, warnings)
    # The page holds personal data, and projects keep the target folder out of git.
    path = output or target_folder(project.root) / f"{entity}_report.html"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(page, encoding="utf-8", newline="\n")
    if as_json:
        counts = {"records": found.overview.records.total(), "golden": found.overview.golden}
        print_json({"entity": entity, "file": str(path), **counts, "warnings": warnings})
    else:
        click.echo(printable("\n".join([*warnings, f"Wrote {path}"])))
