"""What stable ids promise, checked against a plain record of the nights so far."""

from tests.identity.support import grouped


class Nights:
    """Each night is a map from the records that were present to their ids."""

    def __init__(self):
        self.past = []
        self.erased = set()
        self.undone = 0

    def add(self, ids):
        self._check_no_stranger(ids)
        self._check_unchanged(ids)
        for night, earlier in enumerate(self.past):
            if grouped({r: key for r, key in earlier.items() if r not in self.erased}) == grouped(ids):
                self._check_restored(night, ids)
        self.past.append(ids)

    def _holders(self, key, since=0):
        """On each night on which any record had the id."""
        nights = ({record for record, held in ids.items() if held == key} for ids in self.past[since:])
        return list(filter(None, nights))

    def _check_no_stranger(self, ids):
        for members in grouped(ids):
            key = ids[min(members)]
            if holders := self._holders(key):
                assert members & set().union(*holders), (key, members, holders)
                staying = {record for record in ids if self.past[-1].get(record) == key}
                assert not staying or members & staying, (key, members, holders)

    def _check_unchanged(self, ids):
        for members in grouped(ids) & grouped(self.past[-1] if self.past else {}):
            assert ids[min(members)] == self.past[-1][min(members)], members

    def _was_carried_on(self, key, night):
        """Whether the id has since been held without any of the records that had it on that night."""
        owners = {record for record, held in self.past[night].items() if held == key}
        holders = self._holders(key, night)
        return bool(holders) and not owners.intersection(*holders)

    def _check_restored(self, night, ids):
        for members in grouped(ids):
            key, now = self.past[night][min(members)], ids[min(members)]
            # The entity that has carried an older id on keeps it.
            if self._was_carried_on(key, night) or (now < key and self._was_carried_on(now, night)):
                continue
            # A merged id may have gone with records that were away on that night, and are away again.
            is_retired = key not in self.past[-1].values()
            if not (is_retired and self._holders(key, night)[-1] - ids.keys()):
                assert now == key, (night, members, [*self.past, ids])
                self.undone += any(self.past[-1].get(record, key) != key for record in members)
