"""Chapter 1: learning from data, and how the course works."""
