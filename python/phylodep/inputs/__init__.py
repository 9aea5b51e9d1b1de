"""The kinds of evidence about a word, and the encoder that reads any list of them."""
