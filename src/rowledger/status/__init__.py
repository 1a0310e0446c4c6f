"""How an entity stands, from what the warehouse says: the answers, and how the terminal shows them."""
