"""Getting rows into and out of whichever warehouse the tests run on."""

import json

from dbt.adapters.factory import FACTORY

from survivorship.rules.types import TEXT, parse_type

# Trino and Snowflake change the case of columns. This has each as a test last wrote it, by its lower case.
_SPELLINGS = {}
# The driver's codes for a variant and an array, which it gives as JSON.
_SNOWFLAKE_JSON = (5, 10)


def rows_sql(warehouse, columns, rows):
    _SPELLINGS.update({name.lower(): name for name in columns})
    types = [parse_type(each) for each in columns.values()]

    def value_sql(value, of):
        if value is None:
            return warehouse.null(of)
        if of.element:
            return warehouse.list_of([value_sql(each, of.element) for each in value], of)
        return warehouse.cast(warehouse.literal(str(value) if of == TEXT else value), of)

    def row_sql(row):
        cells = zip(row, types, columns, strict=True)
        return "select " + ", ".join(
            f"{value_sql(v, of)} as {warehouse.quote(name)}" for v, of, name in cells
        )

    if not rows:
        return f"select * from ({row_sql([None] * len(types))}) as nothing where 1 = 0"
    if warehouse.name in ("spark", "trino"):
        # These would run a task and write a file for each part of a union.
        listed = ",\n".join(f"({', '.join(map(value_sql, row, types))})" for row in rows)
        return f"select * from (values {listed}) as given ({', '.join(map(warehouse.quote, columns))})"
    return "\nunion all ".join(map(row_sql, rows))


def fetch(sql):
    """Reads the cursor itself, since dbt's tables turn lists into text."""
    (adapter,) = FACTORY.adapters.values()
    with adapter.connection_named("tests"):
        _, cursor = adapter.connections.add_query(sql, auto_begin=False)
        names = [column[0] for column in cursor.description or ()]
        rows = cursor.fetchall() if names else []
    if adapter.type() in ("trino", "snowflake"):
        names = [_SPELLINGS.get(name.lower(), name.lower()) for name in names]
    if adapter.type() == "snowflake":
        is_json = [column[1] in _SNOWFLAKE_JSON for column in cursor.description]
        rows = [
            [v and json.loads(v) if flag else v for v, flag in zip(row, is_json, strict=True)] for row in rows
        ]
    return [dict(zip(names, row, strict=True)) for row in rows]


def table_names(schema):
    """Of tables and views, as the warehouse has them now."""
    (adapter,) = FACTORY.adapters.values()
    if adapter.type() == "spark":
        return {row["tableName"] for row in fetch(f"show tables in {schema}")}
    listed = fetch(f"select table_name from information_schema.tables where lower(table_schema) = '{schema}'")
    return {row["table_name"].lower() for row in listed}


def release_database():
    """DuckDB lets one process at a time have a file, and dbt-duckdb holds on to it between calls."""
    for adapter in FACTORY.adapters.values():
        if adapter.type() == "duckdb":
            adapter.connections.env().close()
