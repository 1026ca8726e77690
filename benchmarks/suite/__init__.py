"""Every feature through every interface, on a small input and on one ten times as large."""
