"""Chapter 7: prediction problems."""
