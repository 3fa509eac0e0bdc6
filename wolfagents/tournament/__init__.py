"""Many games among several models, with sides swapped, and what they show."""
