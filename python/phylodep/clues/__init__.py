"""What a linguist has before any trees: raw text, a word list and glosses."""
