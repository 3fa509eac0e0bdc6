"""The leak guard alone, on labelled speeches."""
