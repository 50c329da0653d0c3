"""Stopping a run that would do something drastic, before it stores anything."""
