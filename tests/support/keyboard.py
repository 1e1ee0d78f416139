"""Work one explorer with keys alone, in any front end."""

from lib267.course.ch08_linear_regression.explorers import descent_and_scaling

from support import caption
from support.lab import expect

SETUP = 'from lib267 import *\nsetup("08_linear_regression")'
EXPLORE = 'explore("descent_and_scaling")'


def use_the_keyboard(page, explorer):
    menu = explorer.get_by_role("combobox", name="flipper length as")
    slider = explorer.get_by_role("slider", name="step size η")
    menu.focus()
    page.keyboard.press("ArrowDown")
    expect(menu).to_have_value("standardised")
    for key in "xdd":  # to the notebook, these mean cut and delete
        page.keyboard.press(key)
    expect(menu).to_be_focused()
    page.keyboard.press("Tab")
    expect(slider).to_be_focused()
    for key, eta in [("ArrowRight", 0.12), ("ArrowUp", 0.15), ("ArrowLeft", 0.12)]:
        page.keyboard.press(key)
        expect(slider).to_have_attribute("aria-valuetext", str(eta))
        expect(explorer).to_contain_text(
            caption(descent_and_scaling, units="standardised", eta=eta)
        )
    explorer.get_by_role("button", name="Reset").press("Enter")
    expect(explorer).to_contain_text(caption(descent_and_scaling))
    expect(slider).to_have_attribute("aria-valuetext", "0.1")
