"""Perplexity, and the metrics and the report that go with it."""
