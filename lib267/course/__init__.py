"""The course's content: for each chapter, its exercises, questions and explorers."""

from lib267.exercises import Course

COURSE = Course(__name__, version="2")
