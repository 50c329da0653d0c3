"""`python -m benchmarks.engines ENGINE`: the golden model beside hand-written queries, on a real server.

Both are timed from the cleaned records, and again from the source, where ours also checks every value.
"""

import argparse
import itertools
import json
import os
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from benchmarks.by_hand import ORDERS
from benchmarks.customers import FIELDS, OVERRIDES, SOURCE_RANK, customers_sql, rule_file
from benchmarks.table import HEADING, Row, Timing
from survivorship.rules.types import TEXT, parse_type
from survivorship.warehouses import warehouses

TWO_EXECUTORS = {
    "spark.master": "local-cluster[2,1,3072]",
    "spark.executor.memory": "3g",
    "spark.sql.shuffle.partitions": 4,
}
VOTES = [*OVERRIDES, *({"field": name, "strategy": "most_common"} for name in ("name", "city"))]
COLUMNS = {"source": "text", "id": "text", "entity_id": "text", "updated_at": "timestamp"} | FIELDS

_BY_PRIORITY = "source_rank, updated_at desc, record_id"
_RAW = ", ".join(
    f"nullif(trim({name}), '') as {name}" if of == "text" else name for name, of in FIELDS.items()
)
_SOURCE = "{{ source('main', 'customers') }}"
_INPUTS = {
    "records": "select * from {{ ref('tuned__records') }}",
    "source": f"select source, id as record_id, entity_id, updated_at, {_RAW} from {_SOURCE}",
}
_TURN = "row_number() over (partition by entity_id order by {})"
# Each entity's tags in first-seen order.
_TAGS = {
    "postgres": f"""
        select entity_id, array_agg(tag order by turn) as tags from (
            select entity_id, tag, min(turn) as turn from (
                select entity_id, tag, {_TURN.format(f"{_BY_PRIORITY}, place")} as turn
                from ranked cross join unnest(tags) with ordinality as elements (tag, place)
            ) as seen group by entity_id, tag
        ) as firsts group by entity_id""",
    "spark": f"""
        select entity_id, array_distinct(flatten(sort_array(collect_list(struct(turn, tags))).tags)) as tags
        from (select entity_id, tags, {_TURN.format(_BY_PRIORITY)} as turn from ranked where tags is not null)
        group by entity_id""",
}


def _order(engine: str, field: str) -> str:
    return (
        ORDERS[field]
        .replace(", id", ", record_id")
        .replace(", company", f", {warehouses()[engine].sortable('company', TEXT)}")
    )


def _joined(engine: str, parts: list[str]) -> str:
    first, *others = [*parts, _TAGS[engine]]
    joins = " ".join(f"left join ({sql}) as part_{n} using (entity_id)" for n, sql in enumerate(others))
    return f"select entity_id, {', '.join(FIELDS)} from ({first}) as entities {joins}"


def cte_per_field(engine: str) -> str:
    winners = (
        f"""select entity_id, {field} from (
            select entity_id, {field}, {_TURN.format(_order(engine, field))} as n
            from ranked where {field} is not null) as numbered where n = 1"""
        for field in ORDERS
    )
    return _joined(
        engine, ["select entity_id, max(revenue) as revenue from ranked group by entity_id", *winners]
    )


def one_scan(engine: str) -> str:
    numbers = ", ".join(
        _TURN.format(f"{field} is null, {_order(engine, field)}") + f" as {field}_n" for field in ORDERS
    )
    winners = ", ".join(f"max(case when {field}_n = 1 then {field} end) as {field}" for field in ORDERS)
    numbered = f"(select *, {numbers} from ranked) as numbered"
    return _joined(
        engine, [f"select entity_id, max(revenue) as revenue, {winners} from {numbered} group by entity_id"]
    )


_BY_HAND = {cte_per_field: "one `row_number` CTE per field", one_scan: "all `row_number`s in one scan"}
# Spark keeps the last 100 classes that it compiled, so a model would gain from a similar one before it.
_EVICT_COMPILED_CODE = "select {} from range(0, 4, 1, 4) group by id % 2".format(
    ", ".join(f"size(collect_list(id) filter (where id > {n})) as c{n}" for n in range(130))
)
_TABLE = "{{ config(materialized='table') }}\n"


class Bench:
    def __init__(self, engine: str, folder: Path) -> None:
        # The harness reads the engine from the environment when it is imported.
        self.project = import_module("tests.harness").Project(folder / "project")
        self.engine, self.folder = engine, folder

    def load(self, entities: int) -> None:
        """DuckDB makes the rows, so that every engine gets the same ones."""
        warehouse, table = self.project.warehouse, f"{self.project.schema}.customers"
        columns = ", ".join(f"{name} {warehouse.type_name(parse_type(of))}" for name, of in COLUMNS.items())
        source = {"name": "main", "schema": self.project.schema, "tables": [{"name": "customers"}]}
        self.project.write("models/sources.yml", json.dumps({"sources": [source]}))
        self.project.table("connected", {"one": "integer"}, [[1]])
        self.project.dbt("run")
        generated, file = duckdb.sql(customers_sql(entities)), self.folder / "customers"
        if self.engine == "postgres":
            generated.select("* replace ('{' || array_to_string(tags, ',') || '}' as tags)").write_csv(
                str(file)
            )
            self.folder.chmod(0o755)
            copy = f"copy {table} from '{file}' (format csv, header)"
            self.project.query(f"create table {table} ({columns}); {copy}; analyze {table}; commit")
        else:
            generated.write_parquet(str(file))
            self.project.query(
                f"create table {table} as select /*+ repartition(4) */ * from parquet.`{file}`"
            )

    def seconds(self, models: list[str], repeats: int) -> dict[str, float]:
        """The best of some turns, in each of which every model runs once, alone."""
        best = dict.fromkeys(models, float("inf"))
        for _, name in itertools.product(range(repeats), models):
            if self.engine == "spark":
                self.project.query(_EVICT_COMPILED_CODE)
            result = self.project.dbt("run", "--select", name)[name]
            if result.status != "success":
                raise RuntimeError(f"{name}: {result.message}")
            best[name] = min(best[name], result.execution_time)
        return best

    def check_equal(self, left: str, right: str) -> None:
        first, second = (f"select * from {self.project.schema}.{name}" for name in (left, right))
        if found := self.project.query(
            f"({first} except {second}) union all ({second} except {first}) limit 1"
        ):
            raise AssertionError(f"{left} and {right} differ, for example in {found[0]}")

    def rows(self, entities: int, repeats: int) -> Iterator[Row]:
        self.load(entities)
        for plan in ("tuned", "portable"):
            self.project.rules(plan, rule_file() | {"plan": plan})
            self.project.rules(f"{plan}_votes", rule_file(overrides=VOTES) | {"plan": plan})
        # No timed model reads these records, so they can take their turn with the rest.
        self.project.rules("cleaning", rule_file())
        by_hand = {}
        for query, (start, rows) in itertools.product(_BY_HAND, _INPUTS.items()):
            ranked = f"with ranked as (select *, {SOURCE_RANK} as source_rank from ({rows}) as given) "
            by_hand[query, start] = name = f"{query.__name__}_from_{start}"
            self.project.write(f"models/{name}.sql", _TABLE + ranked + query(self.engine))
        self.project.compile()
        voting = ["tuned_votes__golden", "portable_votes__golden"]
        self.seconds(
            [f"{kind}__records" for kind in ("tuned", "portable", "tuned_votes", "portable_votes")], 1
        )
        if self.engine == "postgres":
            self.project.query("analyze; commit")
        from_source = ["cleaning__records", "tuned__golden"]
        timings = self.seconds([*from_source, "portable__golden", *voting, *by_hand.values()], repeats)

        def row(feature: str, ours: list[str], label: str, theirs: str) -> Row:
            self.check_equal(ours[-1], theirs)
            total = Timing(sum(timings[name] for name in ours))
            return Row(
                f"{self.engine}: {feature}", f"{entities:,} entities", total, label, Timing(timings[theirs])
            )

        for query, label in _BY_HAND.items():
            yield row("golden, 9 fields", ["tuned__golden"], label, by_hand[query, "records"])
            yield row("records and golden", from_source, label, by_hand[query, "source"])
        yield row("golden, 9 fields", ["tuned__golden"], "`plan: portable`", "portable__golden")
        yield row("golden, two fields by vote", voting[:1], "`plan: portable`", voting[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", choices=list(_TAGS))
    parser.add_argument("--entities", type=int, default=200_000)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    server = import_module(f"tests.engines.servers.{options.engine}")
    tuning = [TWO_EXECUTORS] if options.engine == "spark" else []
    with TemporaryDirectory() as folder, server.serve(Path(folder), *tuning) as output:
        os.environ.update(SURVIVORSHIP_ENGINE=options.engine, SURVIVORSHIP_OUTPUT=json.dumps(output))
        print(HEADING)
        for row in Bench(options.engine, Path(folder)).rows(options.entities, options.repeats):
            print(row, flush=True)


if __name__ == "__main__":
    main()
