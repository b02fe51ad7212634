"""What a bot needs of Mistake Bound. The server is the package `app`, and is not imported."""
