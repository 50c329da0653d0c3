"""Named columns over a relation, each placed in the first CTE that can see what it uses."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from survivorship.plan.sql import Cte, Names, comment, select


@dataclass(frozen=True)
class Stage:
    """A kind of column. Those of a later stage never share a CTE with those of an earlier one."""

    number: int
    name: str
    note: str = ""


@dataclass(frozen=True)
class Lookup:
    """A column's value, found in other CTEs by a join that keeps each row once."""

    ctes: Sequence[Cte]
    join: str
    sql: str


@dataclass(frozen=True)
class _Column:
    name: str
    sql: str
    note: str
    place: tuple[int, int]
    look_up: Callable[[str], Lookup] | None = None


class Layers:
    def __init__(self, names: Names, stage: Stage) -> None:
        self._names = names
        self._default_stage = stage
        self._stages: dict[int, Stage] = {}
        self._by_sql: dict[str, _Column] = {}
        self._by_name: dict[str, _Column] = {}

    def add(self, sql: str, *hint: str, stage: Stage | None = None, note: str = "") -> str:
        """The name of a column that holds the SQL. The same SQL gets the same column."""
        if re.fullmatch(r"[a-z_0-9.]+|\"[^\"]*\"|`[^`]*`", sql):
            return sql
        return self.define(sql, *hint, stage=stage, note=note)

    def define(self, sql: str, *hint: str, stage: Stage | None = None, note: str = "") -> str:
        """As `add`, but a new column even for SQL that is only a name."""
        if sql not in self._by_sql:
            stage = stage or self._default_stage
            self._stages[stage.number] = stage
            used = (self._by_name[word].place for word in re.findall(r"\w+", sql) if word in self._by_name)
            place = max([(stage.number, 0), *((number, depth + 1) for number, depth in used)])
            column = _Column(self._names.new(*hint), sql, note, place)
            self._by_sql[sql] = self._by_name[column.name] = column
        return self._by_sql[sql].name

    def redefine(self, name: str, sql: str) -> None:
        """The new SQL may use only what the old one could."""
        self._by_name[name] = replace(self._by_name[name], sql=sql)

    def looked_up(self, uses: Sequence[str], look_up: Callable[[str], Lookup], *hint: str) -> str:
        """A column that `uses` determine. `look_up` is given the name of a CTE that can see them."""
        name = self.define(", ".join(uses), *hint)
        self._by_name[name] = replace(self._by_name[name], look_up=look_up)
        return name

    def ctes(self, source: str, prefix: str = "", fence: str = "") -> tuple[list[Cte], str]:
        """The CTEs, each ending in `Warehouse.fence`, and the name of the one that holds every column."""
        by_place: dict[tuple[int, int], list[_Column]] = {}
        for column in self._by_name.values():
            by_place.setdefault(column.place, []).append(column)
        ctes: list[Cte] = []
        for (number, depth), columns in sorted(by_place.items()):
            listed, joins = [], []
            for column in columns:
                sql, note = column.sql, f"{comment(column.note)}\n" if column.note else ""
                if found := column.look_up and column.look_up(source):
                    ctes += found.ctes
                    joins.append(found.join)
                    sql = found.sql
                listed.append(f"{note}{sql} as {column.name}")
            stage = self._stages[number]
            name = self._names.new(prefix, stage.name)
            sql = select([f"{source}.*" if joins else "*", *listed], source, *joins)
            ctes.append(Cte(name, sql + fence, "" if depth else stage.note))
            source = name
        return ctes, source
