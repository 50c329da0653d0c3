"""Erasing people: who is taken, keeping them out, and purging what was stored."""
