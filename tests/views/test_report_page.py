"""The report, driven in headless Chromium."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

from ccglab_bridge.experiments.runs import read_json_lines, write_json_lines
from ccglab_bridge.views.report import write_report
from tests.small_run import MARKUP, write_run

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --disable-features=BackForwardCache --window-size=1280,900"""
MANY = 2_000


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    chromium, driver = (
        shutil.which("chromium") or shutil.which("chromium-browser"),
        shutil.which("chromedriver"),
    )
    if not (chromium and driver):
        pytest.skip("chromium and chromedriver are not both on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    for flag in (*FLAGS.split(), f"--user-data-dir={tmp_path_factory.mktemp('profile')}"):
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chrome:
        yield chrome


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    run = write_run(tmp_path_factory.mktemp("run"))
    first, *others = read_json_lines(run / "test.jsonl")
    write_json_lines(run / "test.jsonl", [first | {"splits": first["splits"] * 6}, *others])
    (run / "lexicons").mkdir()
    entries = (f"w{number} n := N : !w;  % weight={number}.0\n" for number in range(MANY))
    lookalikes = {
        "-si": "possessive",
        "-sı": "possessive",
        "-leri": "possessive",
        "-ları": "possessive",
        "kapısı": "door",
    }
    (run / "lexicons" / "lookalikes.ccg").write_text(
        "".join(f'"{form}" m := N : !{meaning};\n' for form, meaning in lookalikes.items()), encoding="utf-8"
    )
    (run / "lexicons" / "large.ccg").write_text("".join(entries))
    return write_report(run)


@pytest.fixture
def page(browser, report):
    browser.get(report.as_uri())
    yield browser
    assert browser.get_log("browser") == []


def find(page, selector):
    return page.find_element(By.CSS_SELECTOR, selector)


def texts(page, selector):
    script = "return [...document.querySelectorAll(arguments[0])].map((node) => node.textContent)"
    return page.execute_script(script, selector)


def column(page, number):
    return texts(page, f"#lexicon td:nth-child({number})")


def test_search_narrows_the_lexicon(page):
    find(page, "#lexicon input").send_keys("la plu")
    assert (column(page, 2), set(column(page, 4))) == (["-lar", "-lar"], {"\\x.!plu x"})
    Select(find(page, "#lexicon .category")).select_by_value("N/N")
    assert column(page, 3) == ["N/N"]
    find(page, "#lexicon [type=checkbox]").click()
    assert column(page, 2) == []


def test_search_finds_turkish_letters_from_any_keyboard(page):
    find(page, "#lexicon input").send_keys("IRMAK")
    assert column(page, 2) == ["ırmak"]


def test_a_heading_sorts_its_column_both_ways(page):
    weights = list(map(float, column(page, 5)))
    assert weights == sorted(weights, reverse=True) != sorted(weights)
    find(page, "[data-column=key] button").click()
    assert column(page, 1)[:11] == [str(key) for key in range(1, 12)]
    for _ in range(2):
        find(page, "[data-column=form] button").click()
    assert column(page, 2)[:3] == ["ırmak", "göl", "ev"]


def test_a_large_lexicon_is_drawn_a_page_at_a_time(page):
    Select(find(page, "#lexicon .which")).select_by_visible_text("large")
    find(page, "#lexicon .next").click()
    assert column(page, 2) == [f"w{MANY - place}" for place in range(21, 41)]
    assert find(page, "#lexicon [role=status]").text == "21–40 of 2,000"


def test_a_wrong_word_opens_to_its_derivation(page):
    Select(find(page, "#wrong select")).select_by_value("category mismatch")
    assert len(texts(page, "#wrong summary")) == len(MARKUP)
    find(page, "#wrong input").send_keys("=1+1")
    drawing = find(page, "#wrong .ccg")
    assert not drawing.is_displayed()
    find(page, "#wrong summary").click()
    root, suffix = drawing.find_elements(By.CLASS_NAME, "ccg-word")
    step = find(drawing, ".ccg-step")
    assert (root.text, suffix.text, find(step, ".ccg-rule").text) == ("=1+1", "-ler", "<")
    assert root.rect["y"] == suffix.rect["y"] < step.rect["y"]
    assert step.rect["width"] > root.rect["width"] + suffix.rect["width"]


def test_markup_stays_text_and_nothing_is_fetched(page):
    Select(find(page, "#lexicon .category")).select_by_value("N")
    assert set(MARKUP) <= set(column(page, 2)) & set(texts(page, ".ccg-word")) & set(
        texts(page, "#tables td")
    )
    assert (page.title, len(texts(page, "script"))) == ("A small run", 2)
    assert (
        page.execute_script("return [...document.images].map((image) => image.naturalWidth > 0)")
        == [True] * 5
    )
    links = page.execute_script(
        "return [...document.querySelectorAll('a')].map((a) => a.getAttribute('href'))"
    )
    assert all(link.startswith(("#", "data:")) for link in links)


@pytest.mark.parametrize(
    ("query", "whole", "forms"),
    [("SI", True, ["-sı"]), ("LERİ", True, ["-leri"]), ("sı", False, ["-sı", "kapısı", "-si"])],
)
def test_search_knows_turkish_capitals_and_puts_matching_forms_first(page, query, whole, forms):
    Select(find(page, "#lexicon .which")).select_by_visible_text("lookalikes")
    if whole:
        find(page, "#lexicon [type=checkbox]").click()
    find(page, "#lexicon input").send_keys(query)
    assert column(page, 2) == forms


def test_every_count_leads_to_as_many_words(page):
    followed = page.execute_script("""
        return [...document.querySelectorAll('a[href="#wrong"][data-show]')].map((link) => {
          link.click();
          return [link.textContent, document.querySelectorAll("#wrong .words > *").length];
        })""")
    counts = [(int(text), shown) for text, shown in followed if "%" not in text]
    assert len(counts) > 8
    assert all(count == shown for count, shown in counts)


def test_a_cell_of_the_confusion_matrix_lists_its_words_and_the_chip_undoes_it(page):
    find(page, "[data-show*='plu read as plu']").click()
    assert texts(page, "#wrong summary b") == ["göl-ler-de"]
    assert texts(page, "#wrong summary .note") == ["right"]
    find(page, "#wrong .chip").click()
    assert len(texts(page, "#wrong summary")) == 5


def test_a_word_shows_every_split_and_both_scores(page):
    find(page, "#wrong input").send_keys("göl-ler-de")
    assert len(texts(page, "#wrong .splits tr")) == 1 + 12
    page.refresh()
    Select(find(page, "#wrong select")).select_by_value("category mismatch")
    titles = texts(page, "#wrong details:first-child .story h3")
    assert titles[0].startswith("Ranked first: score ")
    assert titles[1].startswith("The right meaning, ranked number 2: score ")
    assert float(titles[0].split()[-1]) > float(titles[1].split()[-1])


def test_after_going_back_the_lists_agree_with_their_controls(page):
    find(page, "[data-show*='plu read as plu']").click()
    find(page, "#lexicon input").send_keys("IRMAK")
    page.get("about:blank")
    page.back()
    WebDriverWait(page, 5, 0.05).until(lambda _: column(page, 2) == ["ırmak"])
    assert find(page, "#lexicon input").get_attribute("value") == "IRMAK"
    assert (find(page, "#wrong .chip").text, len(texts(page, "#wrong summary"))) == ("plu read as plu ×", 1)


def test_the_headline_has_the_thesis_and_untrained_weights_are_marked(page):
    assert "72.8%" in texts(page, ".figures dd")
    find(page, "#lexicon input").send_keys("de plu")
    assert "-de\u00a0(1.00, untrained)" in " ".join(texts(page, "#allomorphs td"))
    assert set(texts(page, "#lexicon tr:has(.untrained) td:nth-child(3)")) == {"N/N"}


def test_the_page_fits_a_phone_and_follows_the_dark(page):
    phone = {"width": 390, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    page.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    page.execute_cdp_cmd(
        "Emulation.setEmulatedMedia", {"features": [{"name": "prefers-color-scheme", "value": "dark"}]}
    )
    try:
        find(page, "nav [href='#lexicon']").click()
        seen = page.execute_script("""
            const box = (selector) => document.querySelector(selector).getBoundingClientRect();
            return {
              fits: document.documentElement.scrollWidth <= 390 && box("#lexicon td:last-child").right <= 390,
              belowMenu: box("#lexicon h2").top >= box("nav").bottom,
              label: getComputedStyle(document.querySelector("#wrong summary code"), "::before").content,
              dark: Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]) < 50,
            }""")
    finally:
        page.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
        page.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": []})
    assert "Right meaning" in seen.pop("label")
    assert seen == {"fits": True, "belowMenu": True, "dark": True}
