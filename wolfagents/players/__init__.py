"""Who sits in a seat: an agent or a person. Both get a view and an ask. Private."""
