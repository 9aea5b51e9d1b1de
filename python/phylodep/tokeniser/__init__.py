"""From plain text to sentences and words."""
