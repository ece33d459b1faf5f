"""The report, driven in headless Chromium."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select

from ccglab_bridge.views.report import write_report
from tests.small_run import MARKUP, write_run

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --window-size=1280,900"""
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
    (run / "lexicons").mkdir()
    entries = (f"w{number} n := N : !w;  % weight={number}.0\n" for number in range(MANY))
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
