"""What an embed tells its host, and what embed.js does with it."""

from playwright.sync_api import expect

from tests.e2e.screen import LESSON_REPORT, expect_report
from tests.e2e.support import solve, wait_until
from tests.manual import examples

LISTEN = "<script>heard = []; onmessage = ({ data }) => heard.push(data)</script>"
SNIPPET, FITTING_SCRIPT, EXERCISE_WITH_SCORE = examples("embedding", "html")


def frames(site, *attributes):
    source = f"{site.url}#example=lesson&embed=1"
    return "".join(
        f'<iframe src="{source}" width="800" height="2000" {each}></iframe>' for each in attributes
    )


def wait_until_fitted(page):
    for element in page.query_selector_all("iframe"):
        element.scroll_into_view_if_needed()
        wait_until(
            element.content_frame(),
            "innerHeight === Math.ceil(document.documentElement.getBoundingClientRect().height)",
        )


def test_height_is_reported_in_our_message_and_in_canvas_s(page, site, host_page):
    page.goto(host_page(LISTEN + frames(site, "")))
    wait_until(page, "heard.at(-1)?.height > 200")
    ours, canvas = page.evaluate("heard.slice(-2)")
    assert ours == {"source": "wholeturn", "version": 1, "type": "height", "height": ours["height"]}
    assert canvas == {"subject": "lti.frameResize", "height": ours["height"]}
    assert ours["height"] < 2000


def test_embed_js_keeps_every_frame_as_tall_as_its_content(page, site, host_page):
    from_the_manual = (FITTING_SCRIPT + SNIPPET).replace("SITE/", site.url)
    style = "<style>* { box-sizing: border-box }</style>"
    page.goto(host_page(style + from_the_manual + frames(site, 'sandbox="allow-scripts"')))
    expect_report(page.frame_locator("iframe >> nth=0"), LESSON_REPORT)
    wait_until_fitted(page)
    page.evaluate("document.querySelector('iframe').width = 320")
    wait_until(page.frames[1], "innerWidth < 800")
    wait_until_fitted(page)


def test_embed_js_may_load_after_the_frames(page, site, host_page):
    page.goto(host_page(LISTEN + frames(site, "")), wait_until="networkidle")
    wait_until(page, "heard.length")
    page.add_script_tag(url=f"{site.url}embed.js")
    wait_until_fitted(page)


def test_a_passed_exercise_is_reported(page, site, host_page):
    page.goto(host_page(LISTEN + EXERCISE_WITH_SCORE.replace("SITE/", site.url)))
    solve(page.frames[1], "trim")
    expect(page.locator("#score")).to_have_text("100%")
    assert page.evaluate("heard.filter(({ type }) => type === 'result')") == [
        {
            "source": "wholeturn",
            "version": 1,
            "type": "result",
            "exercise": "trim",
            "passed": True,
            "score": 1,
        }
    ]
