"""The sample and report stages: samples, charts and the page."""
