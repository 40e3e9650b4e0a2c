"""Commands, times, dice, rolls and characters as words: each parser beside its formatter."""
