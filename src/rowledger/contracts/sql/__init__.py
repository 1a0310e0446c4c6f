"""Reading a contract's SQL, and writing it again for each engine."""
