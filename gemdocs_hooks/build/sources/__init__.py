"""One module for each kind of place that docs come from."""
