"""What a seat may not know never changes what its model is sent."""
