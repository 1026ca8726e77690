"""Finding pictures with a scene sketch."""
