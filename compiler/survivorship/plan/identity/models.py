"""The models of matching.

records -> match_records -> match_keys -> pairs -> clusters -> placements -> ids -> crosswalk
"""

from survivorship.plan.identity.clusters import clusters_model
from survivorship.plan.identity.crosswalk import crosswalk_model
from survivorship.plan.identity.ids import ids_model
from survivorship.plan.identity.keys import match_keys_model
from survivorship.plan.identity.link import attached_clusters_model
from survivorship.plan.identity.matches import matches_model, signal_stats_model
from survivorship.plan.identity.matching import Matching
from survivorship.plan.identity.nicknames import nicknames_model, related_names_model
from survivorship.plan.identity.pairs import pairs_model
from survivorship.plan.identity.records import match_records_model
from survivorship.plan.identity.redirects import redirects_model
from survivorship.plan.identity.review import review_model
from survivorship.plan.model import Model
from survivorship.plan.values import Values


def identity_models(values: Values) -> list[Model]:
    """With `identity`, `<entity>__crosswalk` and the models that go with it."""
    identity = values.entity.identity
    if identity is None:
        return []
    matching = Matching(values, identity)
    models = [nicknames_model(matching), related_names_model(matching)] if identity.uses_nicknames else []
    models += [match_records_model(matching), match_keys_model(matching), pairs_model(matching)]
    if identity.link:
        models += [clusters_model(matching, "master_clusters")] if identity.match else []
        models.append(attached_clusters_model(matching))
    else:
        models.append(clusters_model(matching, "clusters"))
    if identity.stable_ids:
        models += [ids_model(matching), redirects_model(matching)]
    return [
        *models,
        crosswalk_model(matching),
        matches_model(matching),
        review_model(matching),
        signal_stats_model(matching),
    ]
