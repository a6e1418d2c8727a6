"""The manual, as it is published with the site."""

import re
from html import unescape
from urllib.parse import urldefrag, urljoin, urlsplit

from playwright.sync_api import expect


def test_the_page_leads_to_the_manual_and_its_search_asks_no_other_origin(visit, context, site):
    asked = []
    context.on("request", lambda request: asked.append(request.url))
    page = visit("example=refused-anthropic&embed=1")
    finding = page.locator(".finding a").first
    code = finding.inner_text()
    with context.expect_page() as new_tab:
        finding.click()
    expect(new_tab.value.locator(":target > h2")).to_contain_text(code)
    expect(new_tab.value.locator(":target > h2")).to_be_in_viewport()

    with context.expect_page() as new_tab:
        visit("lang=fa").locator("footer").get_by_role("link", name="مستندات").click()
    page = new_tab.value
    expect(page.get_by_role("heading", level=1)).to_contain_text("The wholeturn manual")
    page.get_by_placeholder("Search").fill("unsigned-thinking")
    page.keyboard.press("Enter")
    best = page.locator("#search-results li a").first
    expect(best).to_have_attribute("href", "findings.html#unsigned-thinking")
    assert [url for url in asked if not url.startswith((site.url, "blob:"))] == []


def test_every_link_in_the_manual_leads_to_a_file_of_the_site_and_a_place_in_it(site):
    pages = {name: body.decode() for name, body in site.files.items() if re.match(r"manual/.*\.html", name)}
    links = {
        (name, urljoin(name, unescape(address)))
        for name, html in pages.items()
        for address in re.findall(r'<\w[^<>]* (?:href|src)="(?!https://)([^"]*)"', html)
    }

    def is_broken(address):
        path, place = urlsplit(address).path, urldefrag(address).fragment
        return path not in site.files or (place and path in pages and f'id="{place}"' not in pages[path])

    assert ("manual/fixing.html", "manual/findings.html#orphan-result") in links
    assert sorted(link for link in links if is_broken(link[1])) == []
    # A page that docs/index.md does not list would be missing from the sidebar.
    assert {address for name, address in links if name == "manual/search.html"} >= set(pages)
