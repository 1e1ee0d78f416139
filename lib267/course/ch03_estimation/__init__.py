"""Chapter 3: estimation."""
