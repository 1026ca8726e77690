"""What a Scene is good for: captions, edits, colour and motion."""
