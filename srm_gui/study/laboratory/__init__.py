"""The laboratory's own jobs, worked out from a finished fit: curves and unknowns, spectra, designs."""
