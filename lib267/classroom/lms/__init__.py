"""All that we know of each learning management system."""
