"""The page's own JSON routes. Those that touch running games are `async`, to stay on their loop."""
