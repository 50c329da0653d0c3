"""`<entity>__journal`: the stored log from which history and changes are read.

Its rows are of three kinds. A `version` opens a version of a golden record, or with no digest ends the
record. Each version's `value` rows hold all its values as text, so that the log's columns outlive any
rule file and any version can be deleted on its own. A `member` row says where a record belongs from now on.
"""

from collections.abc import Mapping
from typing import Final

from survivorship.plan.brakes.volumes import source_sizes
from survivorship.plan.keyed import keyed_records
from survivorship.plan.model import Model, ModelColumn
from survivorship.plan.slots import THIS, call, ref
from survivorship.plan.sql import Cte, Names, aliased, case, imported, over, query, select, union_all, unpivot
from survivorship.plan.stored import latest_rows, named_rows, stored_model, stored_rows
from survivorship.plan.values import Values
from survivorship.rules.spec import Column
from survivorship.rules.types import INTEGER, TEXT
from survivorship.warehouses.base import Sort

JOURNAL_COLUMNS: Final = (
    ModelColumn("entity_key", TEXT, "The golden key, as text."),
    ModelColumn("kind", TEXT, "`version`, `value` or `member`."),
    ModelColumn("change", TEXT, "What the row reports in the changes, if anything."),
    ModelColumn("field", TEXT, "Of a value."),
    ModelColumn("value", TEXT, "A value as text, or the other entity of a merge or a split."),
    ModelColumn("source", TEXT, "Of a value or a member."),
    ModelColumn("record_id", TEXT, "Of a member."),
    ModelColumn("digest", TEXT, "Of a version's values. Null where the entity ended."),
    ModelColumn("previous_run", INTEGER, "The run of the version that this one replaced."),
)
_RECORD = ["source", "record_id"]


def journal_model(values: Values) -> Model:
    entity, warehouse = values.entity, values.warehouse
    stored = stored_rows(Names(()), "journal", THIS, inline=warehouse.reuses_ctes)
    log = stored[-1].name
    ctes = [*stored, *_members(values, stored[-1])]
    selects = [_entries(values, "member", {name: name for name in ("entity_key", *_RECORD)}, "moved_members")]
    if entity.watching.history:
        ctes += [*_versions(values, log), *_values(values, log), *_kin(values)]
        selects += [_version_entries(values), _value_entries(values)]
    days = entity.watching.history.keep_days if entity.watching.history else None
    return stored_model(
        warehouse,
        "journal",
        "Stored: versions of the golden records, and the entity of each record. It cannot be rebuilt.",
        JOURNAL_COLUMNS,
        query(ctes, union_all(selects)),
        config={} if days is None else {"post_hook": [call("survivorship.expire_journal", THIS, days)]},
    )


def _entries(values: Values, kind: str, given: Mapping[str, str], source: str, *joins: str) -> str:
    parts = {"kind": f"'{kind}'", **given}
    columns = (aliased(parts.get(c.name) or values.warehouse.null(c.type), c.name) for c in JOURNAL_COLUMNS)
    return select(columns, source, *joins)


def entity_key(values: Values) -> str:
    """The golden key as stored tables hold it."""
    return aliased(values.warehouse.to_text(values.key, values.entity.key.type), "entity_key")


def _members(values: Values, log: Cte) -> list[Cte]:
    records = keyed_records(values, Names(()))
    named = named_rows(values, log, ["entity_key", "kind", "run_number"])
    before = latest_rows(
        "old_members", named.name, _RECORD, ["entity_key as old_key"], where="kind = 'member'"
    )
    now = Cte("members", select([entity_key(values), *_RECORD], records[-1].name))
    moved = select(
        ["entity_key", "old_key", *_RECORD],
        now.name,
        f"left join {before.name} using (source, record_id)",
        where=values.warehouse.differs("entity_key", "old_key"),
    )
    return [*records, named, before, now, Cte("moved_members", moved)]


def _versions(values: Values, log: str) -> list[Cte]:
    entity, warehouse = values.entity, values.warehouse
    outputs = [Column(each.field.name, each.type) for each in entity.outputs]
    # Digests are taken of the text, so that a new type which spells a value the same is no change.
    texts = {Column(c.name, TEXT): warehouse.stored_text(values.column(c), c.type) for c in outputs}
    named = {column: f"text_{number}" for number, column in enumerate(texts)}
    spelled = select(
        [entity_key(values), *(aliased(texts[column], name) for column, name in named.items())], "golden"
    )
    digests = select(
        ["entity_key", aliased(warehouse.md5(values.content(named.items())), "new_digest")], "golden_texts"
    )
    old = ["digest as old_digest", "run_number as previous_run"]
    # An empty table beside sources that are not is what `--empty` left behind, and ends no entity.
    is_real = "(select count(*) from golden) > 0 or (select coalesce(sum(records), 0) from source_sizes) = 0"
    changed = select(
        ["entity_key", "old_digest", "new_digest", "previous_run"],
        "new_versions",
        "full join old_versions using (entity_key)",
        where=f"{warehouse.differs('old_digest', 'new_digest')} and ({is_real})",
    )
    return [
        imported("golden", ref(entity.model("golden"))),
        Cte("golden_texts", spelled, inline=warehouse.reuses_ctes),
        Cte("new_versions", digests),
        latest_rows("old_versions", log, ["entity_key"], old, where="kind = 'version'"),
        *source_sizes(values, ref(entity.model("volumes"))),
        Cte("changed", changed),
    ]


def _values(values: Values, log: str) -> list[Cte]:
    entity, warehouse = values.entity, values.warehouse
    is_changed = "entity_key in (select entity_key from changed)"
    entries = [
        (
            f"text_{n} is not null",
            {
                "entity_key": "entity_key",
                "field": warehouse.literal(each.field.name),
                "new_value": f"text_{n}",
            },
        )
        for n, each in enumerate(entity.outputs)
    ]
    old = select(
        ["logged.entity_key", "logged.field", "logged.value as old_value"],
        f"{log} as logged",
        "join changed on changed.entity_key = logged.entity_key and changed.previous_run = logged.run_number",
        where="logged.kind = 'value' and logged.value is not null and changed.new_digest is not null",
    )
    both = select(
        ["entity_key", "field", "old_value", "new_value"],
        "new_values",
        "full join old_values using (entity_key, field)",
    )
    return [
        Cte("changed_texts", select(["*"], "golden_texts", where=is_changed)),
        Cte("new_values", unpivot(warehouse, "changed_texts", entries)),
        Cte("old_values", old),
        Cte("both_values", both),
        imported("lineage", ref(entity.model("lineage"))),
        Cte("winners", select([entity_key(values), "field", "source"], "lineage")),
    ]


def _kin(values: Values) -> list[Cte]:
    """Where most of an ended entity's records went, and where most of a new one's came from."""

    def most(name: str, of: str, other: str, where: str) -> list[Cte]:
        order = values.warehouse.order_by([Sort("records", INTEGER, descending=True), Sort(other, TEXT)])
        ranked = select([of, other, f"row_number() {over([of], order)} as place"], "moves", where=where)
        best = select([aliased(of, f"{name}_of"), aliased(other, name)], f"{name}_ranks", where="place = 1")
        return [Cte(f"{name}_ranks", ranked), Cte(f"{name}s", best)]

    pair = ["old_key", "entity_key"]
    moves = select(
        [*pair, "count(*) as records"], "moved_members", where="old_key is not null", group_by=pair
    )
    return [
        Cte("moves", moves),
        *most("heir", "old_key", "entity_key", "true"),
        *most("parent", "entity_key", "old_key", "old_key in (select entity_key from new_versions)"),
    ]


def _version_entries(values: Values) -> str:
    has_no_value = f"new_digest = {values.warehouse.md5(values.warehouse.literal(''))}"
    change = case(
        [
            ("new_digest is null and heir is not null", "'merged'"),
            ("new_digest is null", "'removed'"),
            ("old_digest is null and parent is not null", "'split'"),
            (f"old_digest is null and {has_no_value}", "'created'"),
        ]
    )
    parts = {
        "entity_key": "entity_key",
        "change": change,
        "value": case([("new_digest is null", "heir"), ("old_digest is null", "parent")]),
        "digest": "new_digest",
        "previous_run": "previous_run",
    }
    joins = ("left join heirs on heir_of = entity_key", "left join parents on parent_of = entity_key")
    return _entries(values, "version", parts, "changed", *joins)


def _value_entries(values: Values) -> str:
    is_updated = values.warehouse.differs("old_value", "new_value")
    parts = {name: name for name in ("entity_key", "field", "source", "previous_run")} | {
        "change": case([("old_digest is null", "'created'"), (is_updated, "'updated'")]),
        "value": "new_value",
    }
    joins = ("join changed using (entity_key)", "left join winners using (entity_key, field)")
    return _entries(values, "value", parts, "both_values", *joins)
