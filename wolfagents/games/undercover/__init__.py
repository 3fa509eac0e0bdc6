"""Who is the Undercover: everyone describes a word, and one word is different."""
