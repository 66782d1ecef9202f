"""Other search engines, each as a prompt hook over the passages that gemdocs cut."""
