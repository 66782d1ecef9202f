"""The installed CLI: which one it is, and its settings schema."""
