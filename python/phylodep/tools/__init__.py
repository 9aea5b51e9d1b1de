"""What is done with a model besides parsing: scoring, suggesting, placing and reporting."""
