"""Where each student's feedback goes in the zip that the LMS takes back."""

from typing import Literal

from lib267.classroom.marks import Mark


def feedback_name(mark: Mark) -> tuple[str, Literal["html", "ipynb"]] | None:
    """None if the work came from no LMS that takes feedback in bulk."""
    if mark.submission and mark.submission.owner.system == "moodle":
        name = mark.submission.owner.name.replace("_", " ")
        return f"{name}_{mark.submission.owner.id}_assignsubmission_file/feedback.html", "html"
    return None
