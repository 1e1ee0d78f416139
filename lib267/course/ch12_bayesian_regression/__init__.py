"""Chapter 12: Bayesian linear regression."""
