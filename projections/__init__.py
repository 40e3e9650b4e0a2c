"""Read models, built from events alone. They never decide, throw a die or write."""
