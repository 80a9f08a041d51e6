"""Perplexity, and the figures that keep it honest."""
