"""N-gram counts: counting, smoothing, pruning, the stored table and its export."""
