"""Matching records into entities. `models.py` is the table of contents."""
