"""The ingest stage: from a source to shards of clean prose."""
