"""Checks a campaign or an export, and lists every fault with what was expected and found."""
