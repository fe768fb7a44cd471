"""What is done to a training set before any family sees it, and the same way to every row that is predicted."""
