"""Runs a stored model: which node serves a language, its components in turn, and their output."""
