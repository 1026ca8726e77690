"""Training InkNet, which reads only the patches with ink."""
