"""Facts in the past tense. Each carries its result, so that folding runs no rule."""
