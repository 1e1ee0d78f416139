"""Chapter 5: parameter estimation."""
