"""Reading files as people send them, and landing each as one batch."""
