"""Woundbook, a ledger of wounds and medicine. Programs import from `ledger.api`."""
