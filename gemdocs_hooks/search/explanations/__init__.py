"""From a failure to the symbols and passages of the library that explain it."""
