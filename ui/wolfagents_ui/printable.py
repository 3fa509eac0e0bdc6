"""Files, servers and models may put anything in a text, including a terminal's controls."""


def printable(text: str) -> str:
    return "".join(char if char.isprintable() else " " for char in text)
