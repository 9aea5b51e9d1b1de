"""The walk down the tree, and the processes that run it."""
