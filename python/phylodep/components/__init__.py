"""What a model is made of. Each folder holds all that one component is."""
