"""A frozen, pretrained encoder of the BERT family: fetching it, converting it and running it."""
