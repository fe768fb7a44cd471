"""Tables in, projects in and out."""
