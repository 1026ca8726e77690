"""Parts, colours, styles and backdrops."""
