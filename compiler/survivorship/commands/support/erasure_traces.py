"""What an erasure leaves where no SQL reaches: in saved reports, and in the bytes of a DuckDB file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Final

from survivorship.commands.support import duckdb_file
from survivorship.commands.support.dbt import Dbt, target_folder
from survivorship.errors import UserError
from survivorship.plan.files import workbooks_of
from survivorship.report.saved import saved_reports
from survivorship.rules.entity import Entity

_IS_ERASURE: Final = "kind in ('record', 'entity', 'former', 'past')"


@dataclass
class Cleared:
    removed_reports: list[str] = field(default_factory=list)
    rewritten_files: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Erasure:
    """An entity's latest erasure."""

    entity: Entity
    log: Any
    recorded_at: str
    is_purged: bool

    @property
    def mark(self) -> Any:
        """The table with the time of the latest erasure that needs no further rewrite."""
        return _beside(self.log, "__wiped")


def clear_traces(
    dbt: Dbt, root: Path, entities: Sequence[Entity], built: set[str], say: Callable[[str], None]
) -> Cleared:
    """`built` names the models that this run has built."""
    cleared = Cleared()
    due: dict[duckdb_file.DatabaseFile, list[str]] = {}
    with dbt.connected():
        erasures = [found for entity in entities if (found := _latest_erasure(dbt, entity))]
        for erasure in erasures:
            if not (file := duckdb_file.local_file(dbt, erasure.log.database)):
                continue
            duckdb_file.remove_draft(file)
            # A workbook is loaded whole each time, and its erased rows are deleted again.
            if workbooks_of(erasure.entity) or not _is_marked(dbt, erasure):
                due.setdefault(file, []).extend(_marking(dbt, erasure, built))
    for file, statements in due.items():
        say(f"Rewriting {file.path.name}, to clear it of erased values")
        try:
            duckdb_file.rewrite(dbt, file, statements)
            cleared.rewritten_files.append(str(file.path))
        except UserError as error:
            cleared.failures.append(str(error))
    if erasures:
        cleared.removed_reports = _remove_reports(target_folder(root), erasures)
    return cleared


def _latest_erasure(dbt: Dbt, entity: Entity) -> _Erasure | None:
    log = dbt.relation(entity.model("erased"))
    # A log outlives its model, beside the records.
    if log is None and (records := dbt.relation(entity.model("records"))):
        log = records.incorporate(path={"identifier": entity.model("erased")})
    if log is None or not dbt.exists(log):
        return None
    latest = f"select max(run_number) as number, max(recorded_at) as latest from {log} where {_IS_ERASURE}"
    run_number, recorded_at = dbt.query(latest)[0].values()
    if run_number is None:
        return None
    purged_up_to = _highest(dbt, _beside(log, "__done"), "run_number") or 0
    return _Erasure(entity, log, recorded_at, is_purged=purged_up_to >= run_number)


def _is_marked(dbt: Dbt, erasure: _Erasure) -> bool:
    return bool(_highest(dbt, erasure.mark, "recorded_at") == erasure.recorded_at)


def _marking(dbt: Dbt, erasure: _Erasure, built: set[str]) -> list[str]:
    """The mark goes into the copy, so that it arrives with the clean file or not at all.

    A table that this run did not rebuild may hold the person still, and leave them in free blocks later.
    """
    if not (erasure.is_purged and dbt.tables_after(erasure.entity.model("records")) <= built):
        return []
    mark = erasure.mark.incorporate(path={"database": duckdb_file.COPY})
    return [f"create or replace table {mark} as select '{erasure.recorded_at}' as recorded_at"]


def _remove_reports(folder: Path, erasures: Sequence[_Erasure]) -> list[str]:
    """Those of every entity, since one may be built from another."""
    last = max(datetime.fromisoformat(each.recorded_at).replace(tzinfo=UTC) for each in erasures)
    is_purged = all(each.is_purged for each in erasures)
    outdated = [path for path, made_at in saved_reports(folder) if made_at <= last or not is_purged]
    for path in outdated:
        path.unlink()
    return list(map(str, outdated))


def _highest(dbt: Dbt, table: Any, column: str) -> Any:
    if not dbt.exists(table):
        return None
    (value,) = dbt.query(f"select max({column}) as highest from {table}")[0].values()
    return value


def _beside(relation: Any, suffix: str) -> Any:
    return relation.incorporate(path={"identifier": relation.identifier + suffix})
