"""The order of a run that keeps state: work everything out, let the brakes judge it, and only then store it.

records -> matching -> placements -> erasing -> brakes -> erased -> ids -> rulings -> volumes -> marks
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from survivorship.plan.brakes.findings import brakes_model
from survivorship.plan.brakes.marks import marks_model
from survivorship.plan.brakes.placements import placements_model, remember_members_hook
from survivorship.plan.brakes.rulings import rulings_model
from survivorship.plan.brakes.volumes import volumes_model
from survivorship.plan.carrying import carried_model
from survivorship.plan.erasure.erasing import erased_model, erasing_model
from survivorship.plan.erasure.outcomes import outcomes_model
from survivorship.plan.erasure.releasing import releasing_model
from survivorship.plan.files import workbooks_of
from survivorship.plan.identity.matching import Matching
from survivorship.plan.model import Model
from survivorship.plan.slots import call, ref, refs_in
from survivorship.plan.values import Values
from survivorship.rules.entity import Entity
from survivorship.rules.spec import DbtNode

_STORED_IN_TURN = ("erased", "ids", "rulings", "volumes", "marks")
_HELD_BY_BRAKES = ("crosswalk", "golden", "lineage", "journal", "runs", "drift")
_READ_THE_SOURCES = ("records", "rejects")


def guarded(values: Values, built: Sequence[Model]) -> list[Model]:
    """The models with those that guard them, each made to wait for its turn."""
    entity = values.entity
    models = {model.role: model for model in built}
    if entity.keeps_state:
        models |= {model.role: model for model in _guards(values, built)}
        _wait_for_brakes(entity, models)
        _check_stored_tables(entity, models)
    if entity.watching.erases:
        _wait_for_erasure(entity, models)
    else:
        workbooks = [file.model for file in workbooks_of(entity)]
        for role in _READ_THE_SOURCES:
            models[role] = models[role].preceded_by(
                call("survivorship.require_nobody_erased", entity.name, entity.file, workbooks)
            )
    if entity.former_homes:
        models["carried"] = carried_model(values, list(models.values()))
        for role in models.keys() & {*_READ_THE_SOURCES, "releasing"}:
            models[role] = _after("carried", models[role])
    return list(models.values())


def _guards(values: Values, built: Sequence[Model]) -> list[Model]:
    entity, watching = values.entity, values.entity.watching
    hooks = [] if entity.has_stable_ids else [remember_members_hook(values)]
    guards = [
        placements_model(values),
        brakes_model(values),
        volumes_model(values),
        marks_model(values, hooks),
    ]
    if entity.identity and entity.identity.decisions:
        guards.append(rulings_model(Matching(values, entity.identity)))
    if watching.erases:
        guards += [erasing_model(values), erased_model(values, built), outcomes_model(values)]
    if watching.releases:
        guards.append(releasing_model(values))
    return guards


def _after(role: str, model: Model) -> Model:
    return replace(model, after=[*model.after, role])


def _wait_for_brakes(entity: Entity, models: dict[str, Model]) -> None:
    """Each asks the brakes itself, so that no selection of models gets round them."""
    off_in = entity.watching.brakes.off_in
    stored = [role for role in _STORED_IN_TURN if role in models]
    for earlier, role in pairwise(["brakes", *stored]):
        hook = call(
            "survivorship.hold", entity.name, off_in, ref(entity.model(earlier)), stores_placements=True
        )
        models[role] = models[role].preceded_by(hook)
    # A `ref` in a hook is a dependency that users' unit tests need not supply.
    for role in models.keys() & set(_HELD_BY_BRAKES):
        models[role] = models[role].preceded_by(
            call("survivorship.hold", entity.name, off_in, ref(entity.model("marks")))
        )


def _check_stored_tables(entity: Entity, models: dict[str, Model]) -> None:
    for role in models.keys() & {"records", "placements", "journal"}:
        hook = call("survivorship.require_stored_tables", entity.name, entity.watching.brakes.off_in)
        models[role] = models[role].preceded_by(hook)
    undeclared = [
        [source.name, source.relation.arguments[-1]]
        for source in entity.sources
        if source.erased_with is None
        and isinstance(source.relation, DbtNode)
        and source.relation.function == "ref"
    ]
    if entity.watching.history and undeclared:
        hook = call("survivorship.require_erasures_followed", entity.name, entity.file, undeclared)
        models["records"] = models["records"].preceded_by(hook)


def _wait_for_erasure(entity: Entity, models: dict[str, Model]) -> None:
    """All but the models from which an erasure is worked out, and those that the brakes hold back anyway."""
    feeding, pending = set(), ["erased"]
    while pending:
        model = models[pending.pop()]
        named = refs_in([model.sql, model.config])
        pending += [r for r in models if r not in feeding and (entity.model(r) in named or r in model.after)]
        feeding.update([model.role, *pending])
    for role in models.keys() - {*feeding, *_STORED_IN_TURN, *_HELD_BY_BRAKES}:
        models[role] = _after("erased", models[role])
