"""A learner's own folder of notebooks: making it, and updating it without losing work."""
