"""What every game is made of. No I/O beyond reading its own texts. Private."""
