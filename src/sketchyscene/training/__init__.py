"""All that trains or exports a network. Needs the `train` extra."""
