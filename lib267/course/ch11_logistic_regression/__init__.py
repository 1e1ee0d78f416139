"""Chapter 11: logistic regression."""
