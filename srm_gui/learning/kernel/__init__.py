"""The parts of a Gaussian process: what its kernel sees, what it learns, and its probabilities of classes."""
