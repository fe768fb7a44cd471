"""Settings: how each is declared, checked and kept consistent."""
