"""Chapter 13: model families."""
