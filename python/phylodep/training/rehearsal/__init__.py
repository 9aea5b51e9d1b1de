"""Has treebanks play the part of new languages, so that the networks learn to use clues."""
