"""Reads rosters and Foundry actors, and turns their characters into ordinary commands."""
