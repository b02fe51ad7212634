"""What the site holds about one player, gathered from every feature."""
