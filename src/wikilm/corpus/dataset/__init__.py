"""The vocabulary and the encoded shards: all that the model's side reads of a corpus."""
