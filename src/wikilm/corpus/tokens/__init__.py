"""The tokenize, vocab and encode stages: from prose to shards of ids."""
