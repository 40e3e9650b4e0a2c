"""Commands, events and aggregates. No I/O, no wall clock and no random source."""
