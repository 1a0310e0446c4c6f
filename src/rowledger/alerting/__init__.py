"""`rowledger alert`: telling each owner what has changed since the last message that reached them."""
