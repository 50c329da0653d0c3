"""Rewriting a DuckDB file, which keeps deleted values in its free blocks and among its live rows."""

import os
import shutil
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final

from survivorship.commands.support.dbt import Dbt
from survivorship.errors import UserError

COPY: Final = "survivorship_copy"
"""The name of the new database while it is filled."""

_CATALOG: Final = {
    "schemas": "schema_name",
    "tables": "table_name",
    "views": "view_name",
    "indexes": "index_name",
    "sequences": "sequence_name",
    "types": "type_name",
    "functions": "function_name",
}


@dataclass(frozen=True)
class DatabaseFile:
    name: str
    path: Path
    """With symbolic links followed, so that they lead to the new file."""
    storage_version: str
    block_size: int

    @property
    def drafts(self) -> Path:
        """A folder, so that the copy is private from its first byte and a later run knows where to look."""
        return self.path.with_name(f"{self.path.name}.rewriting")


def local_file(dbt: Dbt, database: str) -> DatabaseFile | None:
    """None for another warehouse, and for a database that is remote, encrypted or in memory."""
    if dbt.adapter_type != "duckdb":
        return None
    with dbt.connected() as adapter:
        cursor = _cursor(adapter)
        found = cursor.execute(
            "select database_name, path, tags['storage_version'] from duckdb_databases() where"
            " lower(database_name) = lower(?) and type = 'duckdb' and not encrypted and not readonly",
            [database],
        ).fetchall()
        for name, path, version in found:
            if path and Path(path).is_file():
                sizes = "select block_size from pragma_database_size() where database_name = ?"
                ((block_size,),) = cursor.execute(sizes, [name]).fetchall()
                return DatabaseFile(name, Path(path).resolve(), version.removesuffix("+"), block_size)
    return None


def remove_draft(file: DatabaseFile) -> None:
    """Safe while dbt is connected, since its lock on the file rules out another run's rewrite."""
    if file.drafts.exists():
        shutil.rmtree(file.drafts)


def rewrite(dbt: Dbt, file: DatabaseFile, statements: Sequence[str]) -> None:
    """Swaps in a copy of the live rows, on which `statements` have run. It closes dbt's connection.

    The one change to the original is a rename, so a kill at any moment leaves one whole file or the other.
    """
    import duckdb

    # Named so that the patterns which keep the database out of git match it too.
    draft = file.drafts / "copy.duckdb"
    try:
        with ExitStack() as locks:
            with dbt.connected() as adapter:
                try:
                    remove_draft(file)
                    file.drafts.mkdir(mode=0o700)
                    _copy(_cursor(adapter), file, draft, statements)
                    _match_access(file.path, draft)
                    _flush(draft)
                    if os.name == "nt":  # Windows cannot replace an open file.
                        _close(adapter)
                    else:
                        # Closing the old file deletes the log of this name, so writers must wait.
                        locks.enter_context(duckdb.connect(draft, read_only=True))
                    draft.replace(file.path)
                finally:
                    remove_draft(file)
            _close(adapter)
            if os.name != "nt":
                _flush(file.path.parent)
    except (duckdb.Error, OSError) as error:
        raise UserError(
            f"{file.path} could not be rewritten, so it may still hold erased values. Its tables are intact,"
            f" and the next run tries again. The copy needs as much free space as the file's data.\n{error}"
        ) from error


def _copy(cursor: Any, file: DatabaseFile, draft: Path, statements: Sequence[str]) -> None:
    # This empties the write-ahead log, which must not be replayed on the new file.
    cursor.execute(f"checkpoint {_quoted(file.name)}")
    place = str(draft).replace("'", "''")
    options = f"storage_version '{file.storage_version}', block_size {file.block_size}"
    cursor.execute(f"attach '{place}' as {COPY} ({options})")
    try:
        cursor.execute(f"copy from database {_quoted(file.name)} to {COPY}")
        if _contents(cursor, COPY) != _contents(cursor, file.name):
            raise OSError("DuckDB's copy differs from the original.")
        for statement in statements:
            cursor.execute(statement)
        cursor.execute(f"checkpoint {COPY}")
    finally:
        cursor.execute(f"detach {COPY}")


def _contents(cursor: Any, database: str) -> set[tuple[Any, ...]]:
    """The name of everything in a database, and each table's number of rows."""
    listed = " union all ".join(
        f"select '{kind}', schema_name, {name} from duckdb_{kind}() where database_name = $1"
        for kind, name in _CATALOG.items()
    )
    contents = set()
    for kind, schema, name in cursor.execute(listed, [database]).fetchall():
        count = f"select count(*) from {_quoted(database, schema, name)}"
        contents.add((kind, schema, name, cursor.execute(count).fetchall()[0] if kind == "tables" else None))
    return contents


def _match_access(original: Path, draft: Path) -> None:
    if hasattr(os, "chown"):
        status = original.stat()
        # Only root may give a file away, but any member of its group may keep that.
        for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):
            with suppress(PermissionError):
                os.chown(draft, owner, group)
    shutil.copymode(original, draft)


def _flush(path: Path) -> None:
    handle = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)


def _cursor(adapter: Any) -> Any:
    """dbt's own, which has the profile's extensions and settings, and holds the file's lock."""
    return adapter.connections.get_thread_connection().handle.cursor()


def _close(adapter: Any) -> None:
    """dbt-duckdb keeps the file open between calls, and would go on using the old one."""
    adapter.connections.env().close()


def _quoted(*names: str) -> str:
    return ".".join('"' + name.replace('"', '""') + '"' for name in names)
