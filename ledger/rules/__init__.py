"""The game's arithmetic and the page's tables. Nothing here knows of events."""

# Raise this whenever a command could be decided differently. Every seal records it.
VERSION = 1
