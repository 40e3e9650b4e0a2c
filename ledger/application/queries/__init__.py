"""Queries. Each sees the campaign as of one seal, whatever is written meanwhile."""
