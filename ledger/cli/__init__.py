"""Words in, a command out; results on screen or as a page. No rule lives here."""
