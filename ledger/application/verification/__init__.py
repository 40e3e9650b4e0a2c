"""Checks a record, and reports every fault with what was expected beside what was found."""
