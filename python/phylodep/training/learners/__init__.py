"""What the tree walk can train. Each imports DyNet only inside `train`, which a worker runs."""
