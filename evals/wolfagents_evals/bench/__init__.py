"""What a game costs in calls, prompt text, time and memory. Private."""
