"""Puts gemdocs in place: the extension, the launcher and the private environment."""
