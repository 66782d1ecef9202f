"""From sources to stored pages, passages and the index."""
