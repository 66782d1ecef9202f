"""A site, read through its llms.txt, its full text or its sitemap."""
