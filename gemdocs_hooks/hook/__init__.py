"""Event in, reply out. Runs on every prompt, so it imports as little as it can."""
