"""Playing many games: jobs, cut into pieces for threads or for a Dask cluster."""
