"""What the identity models share: the spec, the warehouse, and the names that pass between them."""

from collections.abc import Mapping, Sequence
from typing import Final

from survivorship.plan.identity.naming import judged_keys
from survivorship.plan.model import ModelColumn
from survivorship.plan.slots import call, ref
from survivorship.plan.sql import Cte, Names, case, imported, select
from survivorship.plan.values import Values
from survivorship.rules.identity import Identity
from survivorship.rules.signals import DECISION
from survivorship.rules.spec import Column
from survivorship.rules.types import INTEGER, TEXT

NODE: Final = ModelColumn("node", INTEGER, "The record's place in the order of source and record id.")
NUMBERING: Final = ModelColumn("numbering", INTEGER, "Names the build that numbered the nodes.")
SIGNAL_NUMBER: Final = ModelColumn("signal_number", INTEGER, "The signal's place in the rule file.")
BOTH_RECORDS: Final = (
    ModelColumn("left_source", TEXT, "The first record's source."),
    ModelColumn("left_record_id", TEXT, "The first record's id."),
    ModelColumn("right_source", TEXT, "The second record's source."),
    ModelColumn("right_record_id", TEXT, "The second record's id."),
)
PAIR: Final = tuple(column.name for column in BOTH_RECORDS)
GIVEN_ID: Final = Column("given_entity_id", TEXT)


class Matching:
    def __init__(self, values: Values, identity: Identity) -> None:
        self.values = values
        self.identity = identity
        self.entity = values.entity
        self.warehouse = values.warehouse
        used = [
            column
            for signal in identity.signals
            for part in (*(p for key in signal.keys for p in key), *(c.columns for c in signal.comparisons))
            for column in part
        ]
        self.judged_keys = judged_keys(self.entity, identity)
        used += [c for key in self.judged_keys for name in key.names for parts in name for c in parts]
        names = Names(())
        self.forms = {column: names.new(column.name, "form") for column in dict.fromkeys(used)}
        """The column of `match_records` that holds each field's compare form."""
        self.never_differ = [f"never_differ_{n}" for n, _ in enumerate(identity.never_differ, 1)]
        self._stale = (
            f"The matching steps of {self.entity.name} come from different runs. "
            f"Build them together: dbt build --select +{self.entity.model('clusters')}+"
        )

    def ref(self, role: str) -> str:
        return ref(self.entity.model(role))

    def imported(self, role: str) -> Cte:
        return imported(role, self.ref(role))

    def clustered(self) -> list[Cte]:
        """`clustered` has each record's source and id beside its row in `clusters`."""
        # Another run may renumber the records at any time, so the statement that joins them does the check.
        stale = case([("clusters.numbering <> match_records.numbering", self.warehouse.literal(self._stale))])
        record_id = self.warehouse.require_null(stale, "match_records.record_id")
        columns = ["match_records.source", f"{record_id} as record_id", "clusters.*"]
        rows = select(columns, "match_records", "join clusters on clusters.node = match_records.node")
        return [self.imported("match_records"), self.imported("clusters"), Cte("clustered", rows)]

    def guard(self, *roles: str) -> dict[str, list[str]]:
        """The config of a model that joins these to `match_records` by node."""
        numbered = [self.ref(role) for role in roles]
        return {"pre_hook": [call("survivorship.require_one_numbering", self.ref("match_records"), numbered)]}

    def text(self, text: str) -> str:
        return self.warehouse.cast(self.warehouse.literal(text), TEXT)

    def integer(self, sql: str | int) -> str:
        return self.warehouse.cast(str(sql), INTEGER)

    def rows(
        self, columns: Sequence[ModelColumn], source: str, cells: Mapping[str, str], where: str = "true"
    ) -> str:
        """One branch of a union. Columns that `cells` lacks are the source's own."""
        cast = self.warehouse.cast
        typed = (f"{cast(cells[c.name], c.type)} as {c.name}" if c.name in cells else c.name for c in columns)
        return select(typed, source, where=where)

    def cell(self, column: str) -> str:
        """A column of a user's relation as trimmed text, read as record ids are."""
        return self.warehouse.trim(self.warehouse.id_as_text(self.warehouse.quote(column)))

    def is_master(self, source: str) -> str:
        link = self.identity.link
        return f"{source} = {self.warehouse.literal(link.master)}" if link else "true"

    def signal_name(self, number: str) -> str:
        names = {0: DECISION} if self.identity.decisions else {}
        names |= {signal.number: signal.name for signal in self.identity.signals}
        literal = self.warehouse.literal
        return self.warehouse.cast(
            case((f"{number} = {n}", literal(name)) for n, name in names.items()), TEXT
        )


def same_record(one: str, other: str) -> str:
    return f"{one}.source = {other}.source and {one}.record_id = {other}.record_id"


def both_records(left: str, right: str) -> list[str]:
    return [
        f"{table}.{column} as {side}_{column}"
        for side, table in (("left", left), ("right", right))
        for column in ("source", "record_id")
    ]


def both_ends(table: str, left_node: str, right_node: str) -> list[str]:
    """Joins a table of nodes twice, as `left_end` and `right_end`."""
    return [
        f"join {table} as left_end on left_end.node = {left_node}",
        f"join {table} as right_end on right_end.node = {right_node}",
    ]
