"""The exact chances of recovery and of rescue, computed from a campaign's state with no I/O."""
