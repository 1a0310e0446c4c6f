"""Sources that change."""
