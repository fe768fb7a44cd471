"""An analysis repeated on fresh samples, and the planning of one."""
