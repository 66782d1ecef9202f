"""What source code, and the output of running it, say about installed libraries."""
