"""The family tree, language codes, and sampling from the tree."""
