"""What is said and drawn about a result."""
