"""What kinds of event call for docs. Each is one module with the `need` of `kinds.Trigger`."""
