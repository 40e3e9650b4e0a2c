"""Corrections: the campaign as it would have been, had the right thing been typed.

An edit (`edits`) goes through four `stages`: load (`window`), assign the dice (`assign`), decide
(`recompute`) and compare (`changes`, `preview`). Only the first reads the store.
"""
