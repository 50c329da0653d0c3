"""`<entity>__pairs`: what each signal, and the steward, says about pairs of records."""

from survivorship.plan.identity.comparing import Scoring
from survivorship.plan.identity.decisions import read_decisions
from survivorship.plan.identity.keys import key_parts
from survivorship.plan.identity.matching import NUMBERING, SIGNAL_NUMBER, Matching, both_ends
from survivorship.plan.model import Model, ModelColumn
from survivorship.plan.sql import (
    Cte,
    Names,
    aliased,
    all_of,
    any_of,
    case,
    indent,
    over,
    query,
    select,
    union_all,
)
from survivorship.rules.signals import Signal
from survivorship.rules.types import BOOLEAN, INTEGER, TEXT

_COLUMNS = (
    SIGNAL_NUMBER,
    ModelColumn("left_node", INTEGER, "The earlier record or, under `link`, the one to attach."),
    ModelColumn("right_node", INTEGER, "The other record."),
    ModelColumn("outcome", TEXT, "`link`, `near_miss`, `ambiguous_nickname` or `distinct`."),
    ModelColumn("attaches", BOOLEAN, "The pair is for `link`, and not for clustering."),
    ModelColumn("needed_nickname", BOOLEAN, "Without nicknames the pair would not be a link."),
    ModelColumn("points", INTEGER, "For a signal that counts points."),
    NUMBERING,
)


def pairs_model(matching: Matching) -> Model:
    identity = matching.identity
    roles = ["match_keys", "match_records", *(["related_names"] if identity.uses_nicknames else [])]
    ctes, found, names = [matching.imported(role) for role in roles], [], Names(())
    for signal in identity.signals:
        attaches = bool(identity.link and signal in identity.link.signals)
        ctes.append(
            Cte(names.new(signal.name, "sharing"), _sharing(signal, attaches), f"Signal {signal.name}")
        )
        verdict = {"signal_number": str(signal.number), "attaches": str(attaches).lower()}
        if signal.comparisons:
            judged, cells = _judged(matching, signal, names, ctes[-1].name)
            ctes, verdict = ctes + judged, verdict | cells
        found.append(_rows(matching, ctes[-1].name, verdict))
    if identity.decisions:
        ctes += read_decisions(matching, identity.decisions)
        found.append(_decided(matching))

    measures_edits = any(c.max_edits for signal in identity.signals for c in signal.comparisons)
    setup = matching.warehouse.edit_distance_setup if measures_edits else ()
    return Model(
        role="pairs",
        description="A step of matching: one row per signal and pair that it links, or nearly links.",
        columns=_COLUMNS,
        sql=query(ctes, union_all(found)),
        config={"pre_hook": list(setup)} if setup else {},
        is_fixed=True,
    )


def _rows(matching: Matching, source: str, cells: dict[str, str], where: str = "true") -> str:
    cells = {"outcome": "'link'", "needed_nickname": "false", "points": "null"} | cells
    return matching.rows(_COLUMNS, source, cells, where)


def _sharing(signal: Signal, attaches: bool) -> str:
    """The pairs that share a key. With nothing to compare, a link to the key's first record is enough."""
    if not signal.comparisons and not attaches:
        return select(
            ["first_node as left_node", "node as right_node", "numbering"],
            "match_keys",
            where=f"signal_number = {signal.number} and node <> first_node",
            group_by=["first_node", "node", "numbering"],
        )
    same_key = all_of(f"two.{name} = one.{name}" for name in ("key_number", *key_parts(signal)))
    ordered = "not one.is_master and two.is_master" if attaches else "one.node < two.node"
    return select(
        ["one.node as left_node", "two.node as right_node", "one.numbering"],
        "match_keys as one",
        f"join match_keys as two on {same_key}",
        where=f"one.signal_number = {signal.number} and two.signal_number = {signal.number} and {ordered}",
        group_by=["one.node", "two.node", "one.numbering"],
    )


def _judged(
    matching: Matching, signal: Signal, names: Names, sharing: str
) -> tuple[list[Cte], dict[str, str]]:
    """The pairs that are links or near misses, and the cells of their rows."""
    scoring = Scoring(matching, signal)
    pair = ["left_node", "right_node", "numbering"]
    measured = select(
        [
            *(f"{sharing}.{name}" for name in pair),
            *(aliased(sql, name) for name, sql in scoring.measures.items()),
        ],
        sharing,
        *both_ends("match_records", f"{sharing}.left_node", f"{sharing}.right_node"),
        *scoring.joins,
    )
    ctes = [Cte(names.new(signal.name, "measured"), measured)]

    is_link = f"points >= {scoring.threshold}"
    scores, is_kept = [f"{scoring.points} as points"], [f"points >= {signal.review_at or scoring.threshold}"]
    if scoring.near_points != scoring.points:
        scores.append(f"{scoring.near_points} as near_points")
        is_kept.append(f"near_points >= {scoring.threshold}")
    if scoring.nicknames:
        scores.append(f"{scoring.plain_points} as plain_points")
    ctes.append(Cte(names.new(signal.name, "scored"), select(["*", *scores], ctes[-1].name)))

    needed = f"{is_link} and plain_points < {scoring.threshold}" if scoring.nicknames else "false"
    rivals = []
    for nickname in scoring.nicknames:
        name, window = case([(needed, nickname.full_name)]), over([nickname.bearer])
        rivals.append(f"({name} is not null\n    and min({name}) {window}\n    <> max({name}) {window})")
    kept = select(
        [*pair, "points", f"{needed} as needed_nickname", f"{any_of(rivals)} as is_ambiguous"],
        ctes[-1].name,
        where=any_of(is_kept),
    )
    note = "A nickname that fits two different full names links to neither." if rivals else ""
    ctes.append(Cte(names.new(signal.name, "kept"), kept, note))
    return ctes, {
        "outcome": case([("is_ambiguous", "'ambiguous_nickname'"), (is_link, "'link'")], "'near_miss'"),
        "needed_nickname": "needed_nickname",
        "points": "points" if signal.at_least or signal.review_at else "null",
    }


def _decided(matching: Matching) -> str:
    left, right = matching.is_master("left_source"), matching.is_master("right_source")
    in_order = "left_node < right_node"
    if matching.identity.link:
        in_order = case([(f"({left}) <> ({right})", right)], in_order)
    cells = {
        "signal_number": "0",
        "left_node": case([(in_order, "left_node")], "right_node"),
        "right_node": case([(in_order, "right_node")], "left_node"),
        "outcome": case([("decision = 'match'", "'link'")], "'distinct'"),
        "attaches": f"not ({left} and {right})" if matching.identity.link else "false",
    }
    rows = _rows(matching, "decisions", cells, where="left_node <> right_node")
    return f"select distinct *\nfrom (\n{indent(rows)}\n) as decided"
