"""Files that are whole or absent, with manifests and checksums."""
