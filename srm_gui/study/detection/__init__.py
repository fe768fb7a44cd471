"""What a table shows of how it was made, found before any model is fitted."""
