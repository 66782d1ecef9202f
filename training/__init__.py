"""Rebuilds `index/model/` from the data in this folder: `make weights`."""
