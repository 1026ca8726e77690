"""Libraries of single-object drawings."""
