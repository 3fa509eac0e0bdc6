"""Does a player make the right move in situations that have one?"""
