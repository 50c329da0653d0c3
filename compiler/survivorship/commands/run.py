"""`survivorship run`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from survivorship.commands.support.options import Project, json_option, project_options
from survivorship.errors import UserError

if TYPE_CHECKING:
    from survivorship.commands.support.dbt import Dbt
    from survivorship.rules.entity import Entity

_SHOWN_ROWS = 5


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("dbt_options", nargs=-1, type=click.UNPROCESSED)
@json_option
@project_options
def command(project: Project, dbt_options: tuple[str, ...], as_json: bool) -> None:
    """Compile, build with dbt, and show the first golden rows."""
    from survivorship.commands.support.compiling import apply_changes, pending_changes
    from survivorship.commands.support.dbt import Dbt
    from survivorship.commands.support.erasure_traces import Cleared, clear_traces
    from survivorship.commands.support.terminal import print_json, progress

    with progress("Compiling the rules") as say:
        changes = pending_changes(project.root)
        apply_changes(project.root, changes)
        warnings: list[str] = []

        def on_event(event: Any) -> None:
            if event.info.name == "LogStartLine":
                say(f"{event.data.index} of {event.data.total}: {event.data.description}")
            elif event.info.name == "JinjaLogWarning":
                warnings.append(event.data.msg.strip())

        say("Starting dbt")
        dbt = Dbt(project)
        dbt.install_packages()
        results: Sequence[Any] | None = []
        built: set[str] = set()
        summaries: list[dict[str, Any]] = []
        failure = None
        try:
            results = getattr(dbt.invoke(["build", *dbt_options], on_event).result, "results", None)
            if results is None:
                return
            built = {each.node.name for each in results if each.status == "success"}
            warnings += [_describe(each) for each in results if each.status == "warn"]
            if failed := [each for each in results if each.status in ("error", "fail")]:
                skipped = sum(each.status == "skipped" for each in results)
                raise UserError(_failures(dbt, changes.entities, failed, skipped))
            say("Counting the rows")
            with dbt.connected():
                summaries = [_summary(dbt, e, built) for e in changes.entities if e.model("golden") in built]
        except UserError as error:
            failure = error
        # Also after a failure, which may have come after an erasure.
        try:
            cleared = clear_traces(dbt, project.root, changes.entities, built, say)
        except UserError as error:
            # Where dbt cannot start or connect, both fail for one reason.
            cleared = Cleared(failures=[] if str(error) in str(failure) else [str(error)])

    warnings = list(dict.fromkeys(warnings))
    notes = [
        *(f"Removed {path}, a report from before the last erasure." for path in cleared.removed_reports),
        *(f"Rewrote {path}, so that erased values do not linger in it." for path in cleared.rewritten_files),
    ]
    if failures := [*([str(failure)] if failure else []), *cleared.failures]:
        raise UserError("\n\n".join([*failures, *(f"Warning: {each}" for each in warnings), *notes]))
    if as_json:
        files = {"removed_reports": cleared.removed_reports, "rewritten_files": cleared.rewritten_files}
        print_json({"entities": summaries, "warnings": warnings, **files})
    else:
        _show(len(results or ()), warnings, notes, summaries)


def _describe(result: Any) -> str:
    from survivorship.commands.support.failures import with_remedy

    node, message = result.node, with_remedy(result.message or "")
    if node.resource_type == "test" and result.status != "error":
        rows = f"Its query, which lists them, is {node.compiled_path}." if node.compiled_path else ""
        return f"The test {node.name} found {result.failures:,} offending rows. {rows}".strip()
    return message if node.name in message.partition("\n")[0] else f"In {node.name}:\n{message}"


def _failures(dbt: "Dbt", entities: Sequence["Entity"], failed: Sequence[Any], skipped: int) -> str:
    """Models that share their input fail alike, so each cause is given once."""
    from survivorship.commands.support.missing_columns import missing_columns

    readers = {entity.model(role): entity for entity in entities for role in ("records", "rejects")}
    by_cause: dict[str, str] = {}
    for each in failed:
        entity, message = readers.get(each.node.name), _describe(each)
        traced = entity and missing_columns(dbt, entity, message)
        by_cause.setdefault(traced or message.partition("\n")[2] or message, traced or message)
    ending = [f"dbt skipped {skipped:,} models and tests that come after."] if skipped else []
    return "\n\n".join([*by_cause.values(), *ending])


def _summary(dbt: "Dbt", entity: "Entity", built: set[str]) -> dict[str, Any]:
    from survivorship.plan.slots import ref
    from survivorship.plan.sql import imported, query

    optional = [role for role in ("rejects", "review") if entity.model(role) in built]
    roles = ["golden", "records", *optional]
    imports = [imported(f"{role}_rows", ref(entity.model(role))) for role in roles]
    counts = ", ".join(f"(select count(*) from {role}_rows) as {role}" for role in roles)
    (found,) = dbt.query(query(imports, f"select {counts}"))
    return {
        "entity": entity.name,
        "rejects": None,
        **{name.lower(): int(count) for name, count in found.items()},
        "first_rows": dbt.query(
            query(imports[:1], f"select * from golden_rows order by 1 limit {_SHOWN_ROWS}")
        ),
    }


def _show(
    nodes: int, warnings: Sequence[str], notes: Sequence[str], summaries: Sequence[dict[str, Any]]
) -> None:
    import shlex

    from survivorship.commands.support.terminal import cell, console, side_by_side

    screen = console()

    def line(text: str, style: str = "") -> None:
        screen.print(cell(text, style), soft_wrap=True)

    line(f"dbt built {nodes:,} models, seeds and tests." if nodes else "The selection matched nothing.")
    for warning in warnings:
        line(f"Warning: {warning}", "yellow")
    for note in notes:
        line(note)
    for each in summaries:
        name, rows = each["entity"], each["first_rows"]
        line(f"\n{name}: {each['records']:,} records became {each['golden']:,} golden records.", "bold")
        for role, what in {"rejects": "Values left out", "review": "Matches to review"}.items():
            if each.get(role):
                line(f"{what}: {each[role]:,}, in {name}__{role}.")
        if not rows:
            continue
        # A field per line and as many records as fit, since a golden record is too wide for a terminal.
        key, *fields = rows[0]
        lines = [[cell(field, "dim"), *(row[field] for row in rows)] for field in fields]
        screen.print("", next(side_by_side(screen, [key, *(row[key] for row in rows)], lines)), "")
        line(f"Why these values:  survivorship explain {name} {shlex.quote(str(rows[0][key]))}")
        line(f"The whole picture: survivorship report {name}")
