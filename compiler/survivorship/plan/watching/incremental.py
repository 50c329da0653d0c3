"""Updating golden and lineage for only the entities whose inputs changed.

Beside each table stands a fingerprint of each entity's inputs as they were when its rows were decided.
Comparing fingerprints finds every kind of change, with no trust in `updated_at`.
"""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import replace

from survivorship.plan.corrections.reading import value_column
from survivorship.plan.keyed import keyed_records
from survivorship.plan.model import Model
from survivorship.plan.results import golden_query, lineage_query
from survivorship.plan.slots import THIS, call, deferred, ref, shared
from survivorship.plan.sql import Cte, Names, aliased, imported, query, select, union_all
from survivorship.plan.trust import WEIGHT, learned_fields
from survivorship.plan.values import Values
from survivorship.rules.spec import RECORD_ID, SOURCE, UPDATED_AT, Column
from survivorship.rules.types import TEXT, TIMESTAMP

_QUERIES = {"golden": golden_query, "lineage": lineage_query}
# A rule that reads the clock can change its mind about any entity.
_CLOCK = re.compile(
    r"current_(date|time|local)|localtime|sysdate|\b(now|today|getdate|curdate|age|rand\w*|uuid)\("
    r"|(transaction|statement|clock|unix)_timestamp\(\)",
    re.IGNORECASE,
)
_FIELD = Column("field", TEXT)


def incremental(values: Values, model: Model) -> Model:
    entity = values.entity
    if model.role not in _QUERIES:
        return model
    if not entity.watching.incremental or _CLOCK.search(model.sql):
        # Fingerprints left from an incremental past would no longer describe the table.
        return replace(model, config={"pre_hook": [call("survivorship.forget_fingerprints", THIS)]})

    names = values.new_names()
    records = keyed_records(values, names)
    touched = imported(names.new("touched"), call("survivorship.beside", THIS, "__touched"))
    is_touched = f"{values.key} in (select entity_key from {touched.name})"
    records += [touched, Cte(names.new("touched_records"), select(["*"], records[-1].name, where=is_touched))]
    types = [
        entity.key.type,
        *(field.type for field in entity.fields),
        *(each.type for each in entity.outputs),
    ]
    settings = repr((model.sql, types, entity.config.for_model(model.role)))
    steps = {
        "key": values.key,
        "rules": hashlib.sha256(settings.encode()).hexdigest()[:16],
        "fingerprints": deferred(shared("fingerprints", _fingerprints(values))),
        "rows": deferred(
            shared(f"{model.role}_increment", query(*_QUERIES[model.role](values, names, records)))
        ),
        "follows": entity.model("golden") if model.role == "lineage" else None,
    }
    config = {"meta": {"survivorship": steps}}
    return replace(model, materialized="survivorship_incremental", config=config, is_fixed=True)


def _fingerprints(values: Values) -> str:
    entity, names, key = values.entity, values.new_names(), values.key
    ctes = keyed_records(values, names)
    record = [SOURCE, RECORD_ID, UPDATED_AT, *(field.column for field in entity.fields)]
    parts = [select([key, aliased(_digest(values, record), "digest")], ctes[-1].name)]
    if entity.corrections:
        ctes.append(imported(names.new("corrections"), ref(entity.model("corrections"))))
        correction = [
            SOURCE,
            RECORD_ID,
            _FIELD,
            Column("action", TEXT),
            Column("expires", TEXT),
            Column("made_at", TIMESTAMP),
        ]
        correction += dict.fromkeys(Column(value_column(each.type), each.type) for each in entity.decisions)
        parts.append(
            select([key, aliased(_digest(values, correction, own_names=True), "digest")], ctes[-1].name)
        )
    digests = Cte(names.new("digests"), union_all(parts))
    combined = select(
        [f"{key} as entity_key", aliased(_combined(values), "fingerprint")], digests.name, group_by=[key]
    )
    if not learned_fields(entity):
        return query([*ctes, digests], combined)
    entities = Cte(names.new("entities"), combined)
    weights = _weights(values, names)
    both = _digest(values, [Column("fingerprint", TEXT), Column("weights", TEXT)], own_names=True)
    final = select(
        ["entity_key", aliased(both, "fingerprint")], entities.name, f"cross join {weights[-1].name}"
    )
    return query([*ctes, digests, entities, *weights], final)


def _weights(values: Values, names: Names) -> list[Cte]:
    learned = imported(names.new("learned"), ref(values.entity.model("trust")))
    digest = _digest(values, [SOURCE, _FIELD, Column("weight", WEIGHT)], own_names=True)
    digests = Cte(names.new("weight_digests"), select([aliased(digest, "digest")], learned.name))
    return [
        learned,
        digests,
        Cte(names.new("all_weights"), select([aliased(_combined(values), "weights")], digests.name)),
    ]


def _digest(values: Values, columns: Sequence[Column], own_names: bool = False) -> str:
    warehouse = values.warehouse
    named = {column: column.name if own_names else values.column(column) for column in columns}
    quick = warehouse.quick_hash(list(named.values()))
    # Hashed again, since the way that columns are combined could cancel out in a sum.
    return (quick and warehouse.quick_hash([quick])) or warehouse.md5(values.content(named.items()))


def _combined(values: Values) -> str:
    """An aggregate of `digest` that does not depend on the order of rows."""
    warehouse = values.warehouse
    return warehouse.quick_hash(["sum(digest)"]) or warehouse.md5(warehouse.join_distinct("digest"))
