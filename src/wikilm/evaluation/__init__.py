"""Perplexity, and the metrics that keep it honest."""
