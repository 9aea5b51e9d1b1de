"""Reads word lists and dictionaries: tables, LIFT and Toolbox."""
