import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from pytest import approx

import qr_core as qr
from harness import pixel
from pages import HIGH, LOW, MIDDLE, downloaded, drag, is_drawn, numbers, painted, slide, swipe
from samples import engel


def points(page):
    return np.loadtxt(
        io.BytesIO(downloaded(page, "#save-points")), delimiter=",", skiprows=1, ndmin=2
    )


def assert_matches_core(page):
    """The readouts and the drawn lines are those of qr_core, for the points on the page."""
    x, y = points(page).T
    painted(page)
    tau = float(page.input_value("#tau"))
    rows = page.locator("#coefficients tbody tr").all_inner_texts()
    for row, fit in zip(rows, qr.fit_quantiles(x, y, [tau, 0.1, 0.5, 0.9]), strict=False):
        level, *coef, loss, pseudo_r2, below = numbers(row)
        assert [level, *coef, loss] == approx([fit.tau, *fit.coef, fit.loss], rel=6e-3)
        assert pseudo_r2 == approx(fit.pseudo_r2, abs=6e-4)
        assert below == approx(100 * fit.counts.below / len(y), abs=0.51)
    assert numbers(rows[4])[:2] == approx(qr.ols(x, y).coef, rel=6e-3)
    return x, y


def hold_runtime(held):
    return lambda page: page.route("**/wasm-*", lambda route: held.append(route))


def test_the_first_picture_works_before_python_and_edits_are_kept(visit):
    held = []
    page = visit(wait=False, before=hold_runtime(held))
    plot = page.locator("#plot")
    slide(page, "#tau", 0.31)
    x, y = assert_matches_core(page)
    along = np.linspace(4, 10, 9)
    for tau, colour in ((0.1, LOW), (0.9, HIGH)):
        heights = qr.fit(x, y, tau).predict(along)
        assert is_drawn(plot, np.c_[along, heights], colour)
        assert not is_drawn(plot, np.c_[along, heights - 2], colour)
    expect(page.get_by_role("progressbar")).to_be_visible()

    page.mouse.click(*pixel(plot, 2, 18))
    expect(page.locator("#sentence")).to_contain_text("once Python is ready")
    assert page.get_attribute("body", "data-python") == "loading"
    held[0].continue_()
    expect(page.locator("#sentence")).to_contain_text("of 81 points")
    assert np.array(assert_matches_core(page))[:, -1] == approx([2, 18], abs=0.15)


def test_editing_with_the_mouse(visit):
    page = visit()
    plot, before = page.locator("#plot"), points(page)
    page.mouse.click(*pixel(plot, 1, 20))
    expect(page.locator("#hint")).to_be_hidden()
    drag(page, pixel(plot, 1, 20), pixel(plot, 3, 25))
    assert np.array(assert_matches_core(page))[:, -1] == approx([3, 25], abs=0.15)
    page.click("#undo")  # The whole drag is one step.
    assert points(page)[-1] == approx([1, 20], abs=0.15)
    page.keyboard.press("Control+Shift+z")
    page.wait_for_timeout(650)
    page.mouse.dblclick(*pixel(plot, 3, 25))
    assert np.array_equal(points(page), before)

    painted(page)
    readouts = page.inner_text("#coefficients")
    page.click("#resample")
    expect(page.locator("#coefficients")).not_to_have_text(readouts, use_inner_text=True)
    assert not np.array_equal(np.transpose(assert_matches_core(page)), before)


def test_dragging_the_line_sets_tau(visit):
    page = visit()
    plot, (x, y) = page.locator("#plot"), points(page).T
    start, goal = (qr.fit(x, y, tau).predict(10.1)[0] for tau in (0.75, 0.2))
    drag(page, pixel(plot, 10.1, start), pixel(plot, 10.1, goal))
    assert qr.fit(x, y, float(page.input_value("#tau"))).predict(10.1) == approx(goal, abs=0.15)
    assert len(points(page)) == 80


def test_every_example(visit):
    page = visit()
    for name in ("skewed", "outliers", "crossing", "even", "engel"):
        page.click(f"[data-example={name}]")
        x, y = assert_matches_core(page)
    assert np.array_equal((x, y), engel())
    expect(page.locator("#coefficients")).to_contain_text("81.5 + 0.560x")


def test_rearrangement_keeps_higher_quantiles_higher(visit):
    x = np.arange(1, 21)
    crossing = np.c_[x / 4, (21 - x) * np.tile([0.25, -0.25], 10) + 8]  # They cross at (5.25, 8).
    listed = ",".join(map(str, crossing.ravel()))
    page = visit(f"index.html#v=1&data=fan&tau=0.5&show=rearrange&points={listed}&end=1")
    painted(page)
    plot, beyond = page.locator("#plot"), np.linspace(7, 10, 8)
    upper = np.c_[beyond, 8 + beyond - 5.25]
    expect(page.locator("#note")).to_contain_text("raw lines")
    assert is_drawn(plot, upper, HIGH)
    page.uncheck("#show-rearrange")
    expect(page.locator("#note")).to_contain_text("lies under")
    assert is_drawn(plot, upper, LOW) and not is_drawn(plot, upper, HIGH)


def test_each_switch_changes_the_picture(visit):
    page = visit()
    for name in ("sticks", "band", "full"):
        before = page.evaluate("plot.toDataURL()")
        page.check(f"#show-{name}")
        page.wait_for_function("before => plot.toDataURL() !== before", arg=before)
    assert Image.open(io.BytesIO(downloaded(page, "#save-image"))).width > 1500


def test_watch_it_learn(visit):
    page = visit(reduced_motion="reduce")
    exact = qr.fit(*points(page).T, 0.75).loss
    page.click("#learn")
    expect(page.locator("#replay")).to_contain_text("best iterate")
    _, walked, _, stated, apart = numbers(page.inner_text("#replay p"))
    assert stated == approx(exact, rel=1e-4) and stated <= walked < 1.01 * exact and apart < 1
    slide(page, "#replay input", 0)
    assert numbers(page.inner_text("#replay p"))[1] > 1.1 * exact


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ("", "No points"),
        ("2,3", "One point"),
        ("2,3,2,5,2,9", "same x"),
        ("2,3,2,3", "one place"),
        ("1,1,2,2,2,2", "one line"),
    ],
)
def test_degenerate_points_get_a_sentence(visit, given, words):
    page = visit(
        f"index.html#v=1&data=fan&tau=0.5&show=sticks,band,full&points={given}&end=1",
        reduced_motion="reduce",
    )
    expect(page.locator("#sentence")).to_contain_text(words)
    if given:
        assert is_drawn(
            page.locator("#plot"),
            [(x, {"same x": 5, "one line": x}.get(words, 3)) for x in (4, 6, 8)],
            MIDDLE,
        )
        page.click("#learn")
        expect(page.locator("#replay")).to_contain_text("best iterate")
    assert "NaN" not in page.inner_text("#playground")


def test_the_keyboard_alone(visit):
    page = visit()
    while page.evaluate("document.activeElement.id") != "plot":
        page.keyboard.press("Tab")
    expect(page.locator("#keys")).to_be_visible()
    for key in ("Enter", "Shift+ArrowUp", "Enter", "ArrowLeft", "Delete", "Tab", "ArrowLeft"):
        page.keyboard.press(key)
    expect(page.locator("#announcer")).to_contain_text("of 81 points lie below the τ = 0.74 line")
    assert [5, 8.4] in np.transpose(assert_matches_core(page)).tolist()

    page.locator("#points summary").press("Enter")
    page.get_by_label("y of point 1", exact=True).fill("99")
    page.keyboard.press("Enter")
    assert assert_matches_core(page)[1][0] == 99


def test_touch_on_a_phone(visit):
    page = visit(phone=True)
    plot = page.locator("#plot")
    assert page.locator("#tau").bounding_box()["y"] + 44 < 844
    assert page.evaluate("plot.width / plot.clientWidth") == approx(2, abs=0.01)
    page.touchscreen.tap(*pixel(plot, 2, 18))
    swipe(page, pixel(plot, 2, 18), pixel(plot, 3, -8))
    assert page.evaluate("scrollY") == 0
    swipe(page, pixel(plot, 1, -9), pixel(plot, 1, 22))
    page.wait_for_function("scrollY > 50")
    page.wait_for_timeout(600)
    x, y = assert_matches_core(page)
    assert (len(x), x[-1], y[-1]) == approx((81, 3, -8), abs=0.3)
    page.tap("#remove")
    expect(page.locator("#sentence")).to_contain_text("of 80 points")
