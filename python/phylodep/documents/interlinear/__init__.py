"""Reads glossed texts, as FLEx, ELAN, Toolbox and CLDF store them."""
