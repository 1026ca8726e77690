"""The web app and the HTTP API. The editor itself is in static/."""
