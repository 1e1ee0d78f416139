"""Chapter 9: generalisation and evaluation."""
