"""Results, as they look on a terminal."""
