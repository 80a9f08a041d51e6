"""Running a task on many shards, in local processes or on a Dask cluster."""
