"""Changes to a Scene, by item id."""
