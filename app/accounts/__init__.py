"""Who is playing: guests, bots and staff, and the tokens that stand for them."""
