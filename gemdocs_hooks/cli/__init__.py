"""The command line: parses arguments, calls `api`, prints."""
