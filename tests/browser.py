"""Headless Chromium, with no network."""

from shutil import which

from selenium import webdriver
from selenium.webdriver.chrome.service import Service


def open_browser(width=1280, height=800):
    options = webdriver.ChromeOptions()
    # Its sandbox needs privileges that containers lack.
    for flag in ("headless=new", "no-sandbox", "disable-gpu", "disable-dev-shm-usage", "disable-audio-output",
                 "disable-component-update", "host-resolver-rules=MAP * ~NOTFOUND"):
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    browser = webdriver.Chrome(service=Service(which("chromedriver")), options=options)
    resize(browser, width, height)
    return browser


def resize(browser, width, height):
    metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
