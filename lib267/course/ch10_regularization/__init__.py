"""Chapter 10: regularisation, bias and variance."""
