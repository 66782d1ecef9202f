"""gemdocs: the docs that answer a prompt, in front of Gemini CLI's model. See `api`."""
