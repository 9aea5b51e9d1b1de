"""What is true of all writing, whatever the language."""
