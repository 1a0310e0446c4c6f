"""What a build would change, worked out by its own macros on temporary relations."""
