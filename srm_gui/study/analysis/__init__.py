"""One analysis: from a table and settings to fitted models, and what follows from them."""
