"""From a page's Markdown to its outline and passages."""
