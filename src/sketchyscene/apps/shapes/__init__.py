"""What can be read from lines: silhouettes, loose ends, legs and heads."""
