"""Queries. Each sees the campaign as of one entry, whatever is written meanwhile."""
