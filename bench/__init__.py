"""The benchmark (`make bench`) and the demo (`make demo`)."""
