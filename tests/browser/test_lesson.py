"""Each figure is worked, and must show the fact that it is there to teach."""

import pytest
from playwright.sync_api import expect
from pytest import approx

from harness import pixel
from pages import drag, numbers, slide


class Figure:
    def __init__(self, page, name):
        self.page, self.name, self.element = page, name, page.locator(f"#figure-{name}")
        self.canvas = self.element.locator("canvas").first
        pixel(self.canvas, 0, 0)

    def read(self, **controls):
        """Set these controls, and return the numbers in the figure's sentence."""
        for key, value in controls.items():
            if isinstance(value, bool):
                self.element.locator(f"[name={key}]").set_checked(value)
            else:
                slide(self.page, f"#{self.name}-{key}", value)
        expect(self.element).to_have_attribute("aria-busy", "false")
        self.text = self.element.locator(".reading").inner_text()
        return numbers(self.text)

    def drag(self, start, end):
        drag(self.page, pixel(self.canvas, *start), pixel(self.canvas, *end))
        return self.read()


@pytest.fixture
def page(visit):
    return visit()


def test_the_ideas(page):
    mean = Figure(page, "mean")
    before, after = mean.read(), mean.drag((30, 0.28), (70, 0.28))
    assert after[0] == approx(before[0] + 40 / 15, abs=0.11) and after[1] == before[1]

    tilt = Figure(page, "tilt")
    assert tilt.read(miss=3) == [0.9, 9] and tilt.read(tau=0.5) == [0.5, 1]

    balance = Figure(page, "balance")
    assert "pulled up" in (balance.read(), balance.text)[1]
    above, up, below, down = balance.drag((21.2, 3), (21.2, 7.2))
    assert (above, below) == (5, 15) and up == down and "balance" in balance.text


def test_fitting(page):
    hand = Figure(page, "by_hand")
    start, best, _ = hand.read()
    hand.drag((0, 8), (0, 2.2))
    mine, *_ = hand.drag((10, 5), (10, 15.5))
    assert best <= mine < 1.02 * best < start

    descent = Figure(page, "descent")
    last, _, best, hops = descent.read(decay=0.11)
    assert best <= last < 1 and hops <= 5
    jitter, _, kept, _ = descent.read(decay=0)
    assert jitter > 3 * kept and jitter > last
    assert descent.read(decay=0.1, rate=-1.5)[2] > 10
    assert descent.read(rate=0, standardise=False)[2] > 10 * best
    expect(page.locator("#lesson pre").first).to_contain_text(
        "coef + rate / (1 + decay * step) * downhill"
    )


def test_the_fan_crossing_and_judging(page):
    fan = Figure(page, "fan")
    left, right, ols_left, ols_right = fan.read(widening=1.2)
    assert [left, right] == approx([80, 80], abs=4) and ols_left > 95 and ols_right < 70
    assert fan.read(widening=0) == approx([80] * 4, abs=4)

    crossing = Figure(page, "crossing")
    assert crossing.read()[0] > 0
    disorder, _, raw, mended = crossing.read(rearrange=True)
    assert disorder == 0 and mended < raw

    judging = Figure(page, "judging")
    modest, wild = judging.read(pieces=5), judging.read(pieces=20)
    assert wild[0] < modest[0] and wild[3] > modest[3] and wild[5] < modest[5]


def test_the_case_and_the_belief(page):
    charges = Figure(page, "charges")
    assert charges.read(tau=0.1)[1:] == [13_700, 24.7] and charges.read(tau=0.9)[1:] == [
        27_500,
        411,
    ]
    *_, others, smokers = charges.read(tau=0.5, interact=True)
    assert smokers > 1000 > 100 > others
    expect(page.locator("#lesson")).to_contain_text("OLS puts smoking at $23,800")

    belief = Figure(page, "belief")
    data, posterior, *_ = belief.read()
    assert 5000 < posterior < data and "conflict" in belief.text
    assert belief.read(rows=238)[1] < posterior < belief.read(rows=1338, doubt=10_000)[1]

    page.get_by_role("link", name="Open this model in the workbench").click()
    expect(page.locator("#formula")).to_have_text("charges ~ age + bmi + smoker")


def test_the_pitfalls(page):
    blurred = Figure(page, "mismeasured")
    assert blurred.read()[-1] > 2 * blurred.read(error=10)[-1]

    extreme = Figure(page, "extreme")
    assert extreme.read()[-1] > 2 * extreme.read(n=600)[-1]

    collinear = Figure(page, "collinear")
    apart, together = collinear.read(), collinear.read(correlation=0.99)
    assert together[0] > 4 * apart[0] and together[1] <= apart[1]

    crowded = Figure(page, "crowded")
    free, penalised = crowded.read(), crowded.read(penalty=0.08)
    assert penalised[0] < free[0] / 2 and penalised[2] > free[2] and penalised[3] < free[3] / 1.5


def test_the_text_stands_without_scripts_and_figures_sleep_until_seen(visit):
    page = visit(wait=False, java_script_enabled=False)
    assert len(page.locator("#lesson nav a").all()) == 10
    for link in page.locator("#lesson nav a").all():
        expect(page.locator(link.get_attribute("href"))).to_be_visible()
    expect(page.locator("#figure-tilt .reading")).to_contain_text("9 times")
    assert page.locator("math").count() > 2
    assert visit().locator("#lesson canvas[data-axes]").count() == 0
