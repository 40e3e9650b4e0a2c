"""Forecasts: the exact chances of recovery and of rescue, by the rules of play."""
