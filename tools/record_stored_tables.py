"""Records what a release stores over a few nights, for tests/nights/test_upgrade.py.

Run it from this checkout, with the release's compiler first on the path:

    git worktree add ../release COMMIT
    PYTHONPATH=../release/compiler:. python tools/record_stored_tables.py tests/nights/format_1.json
"""

import json
import sys
import tempfile
from datetime import UTC, datetime
from pathlib import Path

from tests.harness import Project
from tests.harness.connection import table_names
from tests.nights.released import ENTITIES, play

READ_BY_USERS = ("golden", "crosswalk", "redirects", "history", "changes")
STORED = ("ids", "erased", "journal", "runs", "volumes", "records", "golden", "crosswalk")
TYPES = {
    "VARCHAR": "text",
    "BIGINT": "integer",
    "INTEGER": "integer",
    "BOOLEAN": "boolean",
    "TIMESTAMP": "timestamp",
}


def recorded(project: Project, entity: str) -> dict[str, dict[str, object]]:
    tables = {}
    for name in sorted(table_names(project.schema)):
        role = name.removeprefix(f"{entity}__")
        if role != name and (role in READ_BY_USERS or role.partition("__")[0] in STORED):
            described = project.query(f"describe {project.schema}.{name}")
            tables[role] = {
                "columns": {column["column_name"]: TYPES[column["column_type"]] for column in described},
                "rows": sorted((list(row.values()) for row in project.rows(name)), key=str),
            }
    return tables


def main(output: str) -> None:
    lines = []
    for kind, rules in ENTITIES.items():
        with tempfile.TemporaryDirectory() as folder:
            project = Project(folder)
            play(project, rules)
            tables = recorded(project, "person").items()
            listed = ",\n".join(
                f"  {json.dumps(role)}: {json.dumps(table, default=str)}" for role, table in tables
            )
            lines.append(f"{json.dumps(kind)}: {{\n{listed}\n}}")
    # A run refuses a log that was written in its future, so the nights are moved to a day long past.
    text = ",\n".join(lines).replace(f'"{datetime.now(UTC).date()} ', '"2020-01-01 ')
    Path(output).write_text(f"{{\n{text}\n}}\n", encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
