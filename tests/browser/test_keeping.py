"""Work is not lost by a change of mind, another tab, or a visit to the other page."""

from playwright.sync_api import expect

from harness import pixel
from pages import modelled, slide, upload

TABLE = "a;b;y\n" + "".join(f"{k % 7};{k % 4};{k * k % 11}\n" for k in range(40))


def with_model(visit):
    page = visit("workbench.html")
    upload(page, TABLE)
    modelled(page, "y ~ a")
    page.get_by_role("checkbox", name="b", exact=True).check()
    modelled(page, "y ~ a + b")
    return page


def test_a_model_outlasts_a_wrong_separator_and_a_mended_file(visit):
    page = with_model(visit)
    page.get_by_label("Separator", exact=True).select_option(label="comma")
    expect(page.locator("#problem")).to_contain_text("no column of numbers")
    expect(page.locator("#formula")).to_be_hidden()
    page.get_by_label("Separator", exact=True).select_option(label="auto")
    expect(page.locator("#formula")).to_be_visible()
    modelled(page, "y ~ a + b")
    upload(page, TABLE + "1;2;3\n")
    expect(page.locator("#headline")).to_contain_text("41 rows")
    modelled(page, "y ~ a + b")


def test_a_file_keeps_its_corrections_and_outlasts_a_stray_paste(visit):
    page = with_model(visit)
    page.get_by_label("Type of b", exact=True).select_option(label="category")
    expect(page.locator("#coefficients")).to_contain_text("b = 3")
    page.click("#paste-open")
    page.fill("#paste-cells", "p,q\n1,2\n2,5\n3,4")
    page.click("#paste-use")
    modelled(page, "q ~ p")
    page.reload()
    modelled(page, "q ~ p")
    upload(page, TABLE + "1;2;3\n")
    modelled(page, "y ~ a + b")
    expect(page.locator("#coefficients")).to_contain_text("b = 3")
    expect(page.get_by_role("button", name="data.csv")).to_have_count(1)
    page.get_by_role("button", name="pasted.txt").click()
    modelled(page, "q ~ p")


def test_a_forgotten_model_does_not_come_back_with_its_file(visit):
    page = with_model(visit)
    page.get_by_label("Type of b", exact=True).select_option(label="category")
    expect(page.locator("#coefficients")).to_contain_text("b = 3")
    page.click("#forget")
    modelled(page, "charges ~ age + bmi + smoker")
    upload(page, TABLE)
    modelled(page, "y ~ a")


def test_each_tab_keeps_its_own_file(visit):
    page = with_model(visit)
    other = page.context.new_page()
    other.goto(page.url)
    modelled(other, "y ~ a + b")
    upload(other, TABLE.replace("y", "z"), "other.csv")
    modelled(other, "z ~ a")
    for tab, formula in ((other, "z ~ a"), (page, "y ~ a + b")):
        tab.reload()
        modelled(tab, formula)


def test_work_that_another_tab_forgot_is_saved_again_by_the_next_change(visit):
    page = with_model(visit)
    other = page.context.new_page()
    other.goto(page.url)
    other.click("#forget")
    expect(other.locator("#notice")).to_contain_text("gone")
    page.get_by_role("checkbox", name="a", exact=True).uncheck()
    modelled(page, "y ~ b")
    page.reload()
    modelled(page, "y ~ b")


def test_points_are_there_after_a_visit_to_the_workbench(visit):
    page = visit()
    page.mouse.click(*pixel(page.locator("#plot"), 2, 20))
    expect(page.locator("#sentence")).to_contain_text("of 81 points")
    for name in ("Workbench", "Lesson", "Workbench", "Playground"):
        page.get_by_role("navigation", name="Site").get_by_role("link", name=name).click()
        expect(page.locator("body")).to_have_attribute("data-python", "ready")
    expect(page.locator("#sentence")).to_contain_text("of 81 points")
    slide(page, "#tau", 0.33)
    page.click("#to-workbench")
    modelled(page, "y ~ x")
    expect(page.locator("#tau")).to_have_value("0.33")


def test_a_prior_does_not_outlast_its_units_nor_a_notice_its_cause(visit):
    page = visit("workbench.html")
    page.click("#offer")
    expect(page.get_by_label("Prior SD")).to_have_value("2000")
    page.get_by_label("Use its log").check()
    expect(page.get_by_label("Prior SD")).to_have_value("")
    expect(page.locator("#notice")).to_contain_text("flat again")
    upload(page, TABLE)
    expect(page.locator("#notice")).to_be_empty()
