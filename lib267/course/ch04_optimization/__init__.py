"""Chapter 4: optimisation."""
