"""Chapter 2: probability."""
