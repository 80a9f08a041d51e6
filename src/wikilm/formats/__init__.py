"""What is stored: files, manifests, articles, token shards and id shards."""
