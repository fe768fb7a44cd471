"""Tables and simulated systems, and which of their columns are fit for what."""
