"""The paper's four models, which read every pixel."""
