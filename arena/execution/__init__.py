"""This package decides where matches are played: in local processes or on a Dask cluster."""
