"""A drawing function and its controls, as a live figure."""

from lib267.explorer.declare import Explorer, LogSlider, Menu, Slider, Toggle, explorer

__all__ = ["Explorer", "LogSlider", "Menu", "Slider", "Toggle", "explorer"]
