"""The docked panels. They talk to the workspace, never to each other."""
