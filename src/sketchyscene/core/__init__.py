"""The three types (Sketch, Scene, Segmentation), categories, geometry and errors."""
