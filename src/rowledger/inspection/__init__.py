"""Reading how an entity or a delivery stands, and telling it in the terminal."""
