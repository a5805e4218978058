import csv
import io
import os
import re
import runpy

import numpy as np
import pytest
from playwright.sync_api import expect
from pytest import approx

import qr_core as qr
from pages import (
    HIGH,
    coefficients,
    downloaded,
    drag,
    is_drawn,
    modelled,
    numbers,
    painted,
    slide,
    upload,
)
from samples import DATA, INSURANCE, base, insurance
from test_workbooks import ods, xls, xlsx

CHARGES = "charges ~ age + bmi + smoker"
LINE = "x,y\n" + "".join(f"{a!r},{b!r}\n" for a, b in np.transpose(base()).tolist())


@pytest.fixture
def page(visit):
    return visit("workbench.html")


def choose(page, label, option):
    page.get_by_label(label, exact=True).select_option(label=option)


def tick(page, name):
    page.get_by_role("checkbox", name=name, exact=True).check()


def rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def run_script(page, folder, name):
    (folder / name).write_bytes(downloaded(page, "#save-data"))
    (folder / "analysis.py").write_bytes(downloaded(page, "#save-script"))
    return runpy.run_path(str(folder / "analysis.py"))


def test_from_file_to_export(page, tmp_path):
    page.set_input_files("#file", DATA / "insurance.csv")
    modelled(page, "charges ~ age")
    tick(page, "bmi")
    tick(page, "smoker")
    modelled(page, CHARGES)
    shown = coefficients(page)
    assert shown["OLS"] == approx([-11676.83, 259.55, 322.62, 23823.68], rel=2e-5)
    for index, (tau, (coef, loss, pseudo_r2)) in enumerate(INSURANCE.items()):
        assert shown[f"τ = {tau}"] == approx(coef, rel=3e-5)
        cells = page.locator("#measures tbody tr").nth(2 * index).locator("td").all_inner_texts()
        assert numbers(cells[0] + " " + cells[2]) == approx([loss / 1338, pseudo_r2], rel=1e-4)
    expect(page.locator("#notes")).to_contain_text("τ = 0.5 the optimum is not unique")
    expect(page.locator("#sentences")).to_contain_text(
        "the 90th percentile of charges is 27,483 higher"
    )

    fit = qr.fit(*insurance(), 0.9)
    ages = np.linspace(20, 62, 8)
    assert is_drawn(
        page.locator("#plot"),
        np.c_[ages, fit.predict(np.c_[ages, ages * 0 + 30.4, ages * 0])],
        HIGH,
    )

    saved = [row for row in rows(downloaded(page, "#save-coefficients")) if row["tau"] == "0.9"]
    assert [float(row["se"]) for row in saved] == approx(qr.intervals(fit).se, rel=1e-6)
    assert "bootstrap" in saved[0]["method"]
    expect(page.locator("#slopes")).to_contain_text(
        "no clear evidence that the effect of age differs"
    )

    script = run_script(page, tmp_path, "insurance.csv")
    assert script["fan"][4].coef == approx([float(row["coef"]) for row in saved], rel=1e-10)
    predicted = rows(downloaded(page, "#save-predictions"))
    assert [float(row["quantile 0.9"]) for row in predicted] == approx(
        script["fan"].predict(script["model"].x)[:, 4]
    )

    report = downloaded(page, "#save-report").decode("utf-8-sig")
    held_out = qr.cross_validate(*insurance(), [0.9]).quantile.loss[0]
    assert all(text in report for text in ("27,483.2", f"{held_out:,.2f}", "conformal"))
    assert report.count("data:image/png") >= 8 and not re.search(
        "<(script|select|button|canvas)", report
    )


def test_the_slider_drives_every_view(page):
    slide(page, "#tau", 0.37)
    painted(page, 0.37)
    assert coefficients(page)["τ = 0.37"] == approx(qr.fit(*insurance(), 0.37).coef, rel=1e-5)
    for place, words in (
        ("#sentences", "37th percentile"),
        ("#measures", "τ = 0.37"),
        ("#prediction", "true 37th"),
    ):
        expect(page.locator(place)).to_contain_text(words)

    planes = page.locator("#planes")
    planes.scroll_into_view_if_needed()
    expect(planes).to_have_attribute("data-stamp", "Planes for τ = 0.37 -0.62")
    red_and_blue = """canvas => {
        const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        const counts = [0, 0];
        for (let i = 0; i < data.length; i += 4)
            if (Math.abs(data[i] - data[i + 2]) > 30) counts[+(data[i] < data[i + 2])]++;
        return counts;
    }"""
    assert min(planes.evaluate(red_and_blue)) > 8000
    box = planes.bounding_box()
    drag(page, (box["x"] + 300, box["y"] + 250), (box["x"] + 430, box["y"] + 250))
    tick(page, "Show OLS planes instead")
    expect(planes).to_have_attribute("data-stamp", "OLS planes 0.38")


def test_every_example_opens(page):
    for name, formula in (
        ("engel", "foodexp ~ income"),
        ("flights", "dep_delay ~ hour"),
        ("ames", "sale_price ~ living_area_sqft"),
        ("motorcycle", "accel ~ curve(times)"),
    ):
        page.click(f"[data-example={name}]")
        modelled(page, formula)
        if name == "flights":
            expect(page.locator("#picture")).to_contain_text("529 left out: dep_delay is missing")
            expect(page.locator("#picture")).to_contain_text("the fit uses all 19,471")
    expect(page.locator("#about")).to_contain_text("Silverman")


def test_a_rich_model_survives_its_link_and_matches_its_script(page, tmp_path):
    tick(page, "Use its log")
    choose(page, "Form of age", "curve")
    choose(page, "Form of bmi", "log")
    choose(page, "Baseline of smoker", "against yes")
    choose(page, "Interactions", "bmi × smoker")
    page.get_by_text("Weights, penalty and intervals").click()
    choose(page, "Weights", "children")
    page.get_by_label("L1 penalty").fill("0.002")
    page.fill("#taus", "0,2; 0,8")
    page.keyboard.press("Enter")
    page.wait_for_url(re.compile("0.2,0.8"))
    page.reload()
    modelled(page, "log(charges) ~ curve(age) + log(bmi) + smoker + log(bmi) × smoker")
    fan = run_script(page, tmp_path, "insurance.csv")["fan"]
    assert (
        fan.names[-1] == "log(bmi) × smoker = no"
        and fan.design.penalty == 0.002
        and fan.design.rows == 764
    )
    assert coefficients(page)["τ = 0.2"] == approx(fan.coef[0], rel=1e-5)
    expect(page.locator("#sentences")).to_contain_text(
        "For each 10% rise in bmi, where smoker is no"
    )
    expect(page.locator("#headline")).to_contain_text(
        "weighted by children, with an L1 penalty of 0.002"
    )
    expect(page.locator("#notes")).to_contain_text("Fit without it to get intervals")


def test_predictions(page):
    page.locator("#case").get_by_label("age").fill("80")
    expect(page.locator("#prediction")).to_contain_text("age lies outside the data (18 to 64)")
    fan = qr.fit_quantiles(*insurance(), list(INSURANCE))
    assert numbers(page.inner_text(".tiles"))[-1] == approx(
        fan.predict([[80, 30.4, 0]])[0, -1], abs=0.51
    )
    band = qr.conformal(*insurance()).predict([[80, 30.4, 0]])[0]
    expect(page.locator("#prediction")).to_contain_text(
        f"between ${band[0]:,.0f} and ${band[1]:,.0f}"
    )

    upload(page, "age,bmi\n1,2\n", to="#cases-file")
    expect(page.locator("#cases")).to_contain_text("lacks 'smoker'")
    upload(page, "Smoker;AGE;bmi\nYes;40;31,5\nmaybe;40;31,5\n", to="#cases-file")
    first, second = rows(downloaded(page, "#cases button"))
    assert float(first["quantile 0.1"]) == approx(fan.predict([[40, 31.5, 1]])[0, 0])
    assert second["quantile 0.1"] == "" and "not in the data" in second["cautions"]


def test_the_bayesian_view(page):
    page.click("#offer")
    expect(page.locator("#posterior")).to_contain_text("Normal(5,000, 2,000²)")

    def smoker():
        expect(page.locator("#bayes-results .waiting, #bayes-task progress")).to_have_count(0)
        return numbers(page.locator("#posterior tbody tr").last.locator("td").nth(1).inner_text())[
            0
        ]

    everyone = smoker()
    assert everyone == approx(15_800, rel=0.15)
    expect(page.locator("#bayes-results")).to_contain_text("conflicts with the data")
    slide(page, "#bayes-rows", 20)
    expect(page.locator("#bayes-results")).to_contain_text("a random 231 of")
    assert smoker() < everyone - 3000

    tick(page, "Show the raw posterior too")
    choose(page, "Draws per chain", "16,000")
    expect(page.locator("#posterior")).to_contain_text("Raw interval")
    page.locator("#bayes-task").get_by_text("Stop").click()
    expect(page.locator("#bayes-task")).to_contain_text("Stopped")
    assert (
        50
        <= numbers(page.locator("#posterior").locator("xpath=../../p[1]").inner_text())[2]
        < 16_000
    )


def test_correcting_how_a_file_was_read(page):
    upload(
        page,
        "Sales\nday;price;sold\n" + "".join(f"0{d}/04/2020;{d},5;2{d}.461\n" for d in range(1, 10)),
    )
    expect(page.locator("#doubts")).to_contain_text("21.461")
    expect(page.locator("#doubts")).to_contain_text("01/04/2020")
    # The second choice is made while the file is still being read for the first.
    page.evaluate(
        """choices => choices.forEach(([label, text]) => {
            const menu = document.querySelector(`select[aria-label="${label}"]`);
            menu.value = text;
            menu.dispatchEvent(new Event("change"));
        })""",
        [["Decimal mark", "comma: 1,5"], ["Type of day", "date, day first"]],
    )
    expect(page.locator(".cells")).to_contain_text("21461")
    expect(page.locator(".cells")).to_contain_text("2020-04-06")
    expect(page.locator("#doubts")).to_be_empty()
    modelled(page, "sold ~ price")
    assert coefficients(page)["τ = 0.5"][1] == 1000


def test_workbooks_drops_pastes_and_the_playgrounds_points(visit):
    page = visit("index.html#v=1&data=fan&tau=0.5&show=&points=0,0,1,1,2,2.5&end=1", wait=False)
    page.click("#to-workbench")
    modelled(page, "y ~ x")
    assert coefficients(page)["τ = 0.5"] == [0, 1.25]

    for write in (xlsx, xls, ods):
        sheets = {
            sheet: [[f"x{sheet}", write.__name__], *([k, k * k] for k in range(9))]
            for sheet in "AB"
        }
        upload(page, write(**sheets), f"book.{write.__name__}")
        modelled(page, f"{write.__name__} ~ xA")
        choose(page, "Sheet", "B")
        modelled(page, f"{write.__name__} ~ xB")

    page.click("#paste-open")
    page.fill("#paste-cells", "p\tq\n1\t2\n2\t5\n4\t6\n")
    page.click("#paste-use")
    modelled(page, "q ~ p")
    files = page.evaluate_handle(
        "text => { const d = new DataTransfer(); d.items.add(new "
        "File([text], 'd.csv')); return d }",
        LINE,
    )
    page.dispatch_event("main", "drop", {"dataTransfer": files})
    modelled(page, "y ~ x")


def test_refusals_keep_the_previous_work(page, tmp_path):
    upload(page, "name,x,y\n" + "".join(f"person {k},{k % 7},{k % 11}\n" for k in range(500)))
    modelled(page, "y ~ x")
    upload(page, b"%PDF-1.7\n" + os.urandom(999), "paper.pdf")
    expect(page.locator("#notice")).to_contain_text("PDF")
    with (tmp_path / "huge.csv").open("wb") as huge:
        huge.truncate(201_000_000)
    page.set_input_files("#file", tmp_path / "huge.csv")
    expect(page.locator("#notice")).to_contain_text("past the limit")
    tick(page, "name")
    expect(page.locator("#problem")).to_contain_text("identifier")
    page.get_by_role("checkbox", name="name").uncheck()
    modelled(page, "y ~ x")
    expect(page.locator("#problem")).to_be_empty()


def test_a_long_read_can_be_cancelled(page):
    upload(page, "x,y\n" + "1.5,2.5\n3.5,$4\n" * 1_400_000)
    page.wait_for_function("document.querySelector('#loading progress')?.value > 0")
    page.locator("#loading").get_by_text("Cancel").click()
    slide(page, "#tau", 0.5)
    modelled(page, CHARGES)
    assert coefficients(page)["τ = 0.5"] == approx(INSURANCE[0.5][0], rel=3e-5)


def test_own_work_survives_a_reload_stays_out_of_links_and_can_be_forgotten(page):
    upload(page, LINE, "secret.csv")
    modelled(page, "y ~ x")
    slide(page, "#tau", 0.42)
    before = coefficients(page)
    assert "#" not in page.url and page.is_disabled("#copy-link")
    page.click("[data-example=engel]")
    modelled(page, "foodexp ~ income")
    page.goto(page.url.split("#")[0])
    modelled(page, "y ~ x")
    assert coefficients(page) == before
    page.click("#forget")
    expect(page.locator("#notice")).to_contain_text("gone from this browser")
    page.reload()
    modelled(page, CHARGES)
    assert "secret" not in page.inner_text("main")


def test_the_users_text_stays_text(page, tmp_path):
    markup, formula, code = "<img src=x onerror=alert(1)>", "=1+1", '"""\'); raise SystemExit #'
    content = io.StringIO()
    body = (
        [k % 9, ["@cmd", "</td><script>alert(1)</script>"][k % 2], k % 5, k * 37 % 23]
        for k in range(60)
    )
    csv.writer(content).writerows([[formula, code, "__proto__", markup], *body])
    upload(page, content.getvalue(), "it's.csv")
    tick(page, code)
    tick(page, "__proto__")
    modelled(page, f"{markup} ~ {formula} + {code} + __proto__")
    assert page.locator("main img, main script").count() == 0
    report = downloaded(page, "#save-report").decode()
    assert "&lt;img src=x" in report and not re.search(r"<script|<img src=x", report)
    for button in ("#save-coefficients", "#save-predictions"):
        cells = [
            cell
            for row in csv.reader(io.StringIO(downloaded(page, button).decode("utf-8-sig")))
            for cell in row
        ]
        assert f"'{formula}" in cells and not any(cell.startswith(("=", "@")) for cell in cells)
    assert run_script(page, tmp_path, "it's.csv")["fan"].names[1] == formula


def test_the_keyboard_alone(page):
    def tab_to(selector):
        for _ in range(150):
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
            page.keyboard.press("Tab")
        pytest.fail(f"Tab never reached {selector}")

    page.on("filechooser", lambda _: None)  # Playwright takes a moment to start listening.
    tab_to("#file")
    with page.expect_file_chooser() as chooser:
        page.keyboard.press("Enter")
    chooser.value.set_files(DATA / "insurance.csv")
    modelled(page, "charges ~ age")
    tab_to(".predictors li:nth-child(3) input")
    page.keyboard.press("Space")
    tab_to("#tau")
    page.keyboard.press("ArrowLeft")
    modelled(page, "charges ~ age + bmi")
    tab_to("#space")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#planes")).to_have_attribute("data-stamp", "Planes for τ = 0.89 -0.52")
    tab_to("#save-coefficients")
    with page.expect_download() as arrival:
        page.keyboard.press("Enter")
    assert "0.89" in {row["tau"] for row in rows(arrival.value.path().read_bytes())}
