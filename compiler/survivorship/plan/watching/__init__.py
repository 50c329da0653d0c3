"""Scheduled runs: increments, history, drift and saved copies."""

from collections.abc import Sequence

from survivorship.plan.model import Model
from survivorship.plan.values import Values
from survivorship.plan.watching.drift import drift_model
from survivorship.plan.watching.history import changes_model, history_model
from survivorship.plan.watching.incremental import incremental
from survivorship.plan.watching.journal import journal_model
from survivorship.plan.watching.runs import runs_model


def watched(values: Values, built: Sequence[Model]) -> list[Model]:
    """The models, changed and added to as the rule file's keys for watching ask."""
    watching = values.entity.watching
    models = [incremental(values, model) for model in built]
    if watching.history or watching.erases:
        models.append(journal_model(values))
    if watching.history:
        models += [history_model(values), changes_model(values), runs_model(values, watching.history)]
    if watching.monitored:
        models.append(drift_model(values))
    return models
