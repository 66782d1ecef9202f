"""What a Gemini CLI configuration file gets wrong."""
