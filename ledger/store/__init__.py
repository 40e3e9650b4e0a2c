"""Sealed entries on the `eventsourcing` library. It is handed its events, and knows no game."""
