"""From passages to segments, and from segments to a published index."""
