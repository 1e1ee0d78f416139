"""Chapter 8: linear and polynomial regression."""
