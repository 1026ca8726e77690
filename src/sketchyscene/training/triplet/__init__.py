"""Training the paper's triplet ranking network on pairs of a sketch and a picture."""
