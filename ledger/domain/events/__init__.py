"""Events, named in the past tense. Each carries its result, so applying one runs no rule."""
