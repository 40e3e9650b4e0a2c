"""`make bench`: ratios measured in one run. docs/performance.md gives the method."""
