"""Running the model: from a sketch to its objects."""
