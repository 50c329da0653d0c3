"""The names that a rule file declares, against which the rest of it is checked."""

from dataclasses import dataclass, field

import sqlglot
from sqlglot import exp
from sqlglot.errors import ParseError, SqlglotError
from sqlglot.optimizer.annotate_types import annotate_types

from survivorship.rules import types
from survivorship.rules.document import Document, Where
from survivorship.rules.spec import SOURCE, UPDATED_AT, Column, Sql
from survivorship.rules.types import Type

MAX_SQL_DEPTH = 200

_TYPE_FAMILIES = (
    (exp.DataType.TEXT_TYPES, types.TEXT),
    (exp.DataType.INTEGER_TYPES, types.INTEGER),
    (exp.DataType.REAL_TYPES, types.DOUBLE),
    ({exp.DType.BOOLEAN}, types.BOOLEAN),
    ({exp.DType.DATE}, types.DATE),
    (exp.DataType.TEMPORAL_TYPES, types.TIMESTAMP),
)


@dataclass
class Scope:
    """Each method reports what is wrong and returns None, so that checking goes on."""

    document: Document
    dialect: str
    fields: dict[str, Type | None] = field(default_factory=dict)
    """None for a field whose own mistake has been reported."""
    sources: list[str] | None = None
    """None when the data names the sources."""
    has_updated_at: bool = True
    named_sources: list[str] = field(default_factory=list)
    """The sources that were mentioned and could not be checked, since the data names them."""

    def report(self, where: Where, message: str) -> None:
        self.document.report(where, message)

    def field(self, where: Where, name: str) -> Column | None:
        if not self.document.knows(where, "field", name, self.fields):
            return None
        field_type = self.fields[name]
        return Column(name, field_type) if field_type else None

    def source(self, where: Where, name: str) -> str:
        if self.sources is None:
            self.named_sources.append(name)
        else:
            self.document.knows(where, "source", name, self.sources)
        return name

    def column(self, where: Where, name: str) -> Column | None:
        """A field, `source`, `updated_at` or `golden.<field>`."""
        if name == UPDATED_AT.name and not self.has_updated_at:
            self.report(where, "No source names an `updated_at` column.")
        if builtin := {SOURCE.name: SOURCE, UPDATED_AT.name: UPDATED_AT}.get(name):
            return builtin
        if name in self.fields or not name.startswith("golden."):
            return self.field(where, name)
        column = self.field(where, name.removeprefix("golden."))
        return column and Column(column.name, column.type, golden=True)

    def source_sql(self, where: Where, text: str) -> Sql | None:
        """SQL over a source's own columns, which only the warehouse knows."""
        try:
            tree = sqlglot.parse_one(text, dialect=self.dialect)
        except (SqlglotError, RecursionError) as error:
            detail = error.errors[0]["highlight"] if isinstance(error, ParseError) and error.errors else ""
            self.report(where, "This cannot be read as SQL" + (f", near `{detail}`." if detail else "."))
            return None
        if "{{" in text and tree.find(exp.Struct):
            self.report(where, "Jinja is not run in rule files. Put it in a model, and `ref` that.")
        elif not isinstance(tree, exp.Condition | exp.Subquery | exp.AtTimeZone | exp.Array | exp.Filter):
            self.report(where, "Expected one SQL expression.")
        elif any(leaf.depth > MAX_SQL_DEPTH for leaf in list(tree.bfs())[-1:]):
            self.report(where, f"This SQL nests deeper than the limit of {MAX_SQL_DEPTH} levels.")
        else:
            return Sql(tree)
        return None

    def sql(self, where: Where, text: str, element_of: str | None = None) -> Sql | None:
        """SQL over one cleaned record. The list field `element_of` stands for one of its elements."""
        parsed = self.source_sql(where, text)
        if parsed is None:
            return None
        if parsed.tree.find(exp.Window, exp.Select, exp.AggFunc):
            self.report(where, "This SQL sees one record, so it takes no aggregate, window or subquery.")
            return None
        by_folded = {name.casefold(): name for name in (*self.fields, SOURCE.name, UPDATED_AT.name)}
        columns = {}
        for reference in parsed.tree.find_all(exp.Column):
            prefix = f"{reference.table.lower()}." if reference.table else ""
            column = self.column(where, prefix + by_folded.get(reference.name.casefold(), reference.name))
            if column and column.name == element_of and column.type.element:
                column = Column(column.name, column.type.element)
            columns[reference] = column
        known = {reference: column for reference, column in columns.items() if column}
        return Sql(parsed.tree, known, self._type_of(parsed.tree, known)) if known == columns else None

    def _type_of(self, tree: exp.Expr, columns: dict[exp.Column, Column]) -> Type | None:
        def typed_null(node: exp.Expr) -> exp.Expr:
            if not isinstance(node, exp.Column):
                return node
            known = columns[node].type
            return exp.cast(exp.null(), f"array<{known.element}>" if known.element else str(known))

        found = annotate_types(tree.transform(typed_null), dialect=self.dialect).type
        return next((ours for family, ours in _TYPE_FAMILIES if found and found.this in family), None)
