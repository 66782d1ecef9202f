"""Where pages come from. Each kind is a module with the functions of `base.Origin`."""
