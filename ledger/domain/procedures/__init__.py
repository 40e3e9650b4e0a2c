"""The rules, a module for each heading of the page."""
