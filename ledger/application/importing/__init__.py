"""Turns the character files that tables already have into ordinary entries."""
