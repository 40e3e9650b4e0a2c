"""Corrections: the campaign as it would have been, had the right thing been typed."""
