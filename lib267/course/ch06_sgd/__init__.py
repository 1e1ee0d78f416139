"""Chapter 6: stochastic gradient descent."""
