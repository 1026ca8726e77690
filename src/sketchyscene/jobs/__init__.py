"""Work spread over cores or a cluster, and batches that resume."""
