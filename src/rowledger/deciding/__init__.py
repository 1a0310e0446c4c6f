"""The commands that decide: each judges what is asked, says what it will do, and records it."""
