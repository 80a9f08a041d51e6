"""Wikitext in, the prose that a reader sees out. `cleaner` is the place to start reading."""

from wikilm.corpus.wikitext.blocks import PageRefused
from wikilm.corpus.wikitext.cleaner import Cleaner

__all__ = ["Cleaner", "PageRefused"]
