"""How well one model predicts rows that it did not see, and what it does with each input."""
