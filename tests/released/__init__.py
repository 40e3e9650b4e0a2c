"""What a release stored and promised. The files here are never changed, only added to."""
