"""The kinds of source. Each is one module with the `survey` function of `base.SourceKind`."""
