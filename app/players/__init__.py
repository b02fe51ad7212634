"""What a player does for themselves: register, take a nickname, and move to another device."""
