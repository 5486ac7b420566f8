"""The map, and moving about in the two networks."""

import re

from playwright.sync_api import expect

from tagrec.network import activated
from tagrec.suggestion import Reason, Step, Suggestion

PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}


def view_box(page):
    expect(page.locator(".neighbours .node").first).to_be_visible()
    return [*map(float, page.locator(".neighbours").get_attribute("viewBox").split())]


def test_the_map_leads_to_a_topic_a_tag_and_its_posts(visit, embedded):
    tab = visit(embedded)
    page = tab.go("browse")
    first = tab.api("topics")["topics"][0]
    expect(page.locator(".topic").first).to_contain_text(f"{first['uses']} uses")
    tab.check()
    areas = page.locator(".topic").evaluate_all(
        "all => all.map(tile => (tile.offsetWidth + 6) * (tile.offsetHeight + 6))"
    )
    uses = [int(text.split()[0]) for text in page.locator(".topic header p").all_inner_texts()]
    for area, used in zip(areas, uses, strict=True):
        assert abs(area / sum(areas) - used / sum(uses)) < 0.003

    page.locator(".topic h2 a").first.click()
    expect(page.locator(".cloud a")).to_have_text([tag["name"] for tag in first["tags"]])
    page.locator(".cloud a").last.click()
    expect(page.locator(".node-name")).to_have_text(first["tags"][-1]["name"])
    page.get_by_role("link", name="All its posts").click()
    expect(page.locator(".posts > li")).to_have_count(first["tags"][-1]["posts"])


def test_the_activated_network_fits_the_window_and_shows_the_rest_on_selection(visit, embedded):
    tab = visit(embedded)
    post = "title=The+baker's+guide+to+the+sourdough+starter&url=https://example.org/rye-bread"
    page = tab.go(f"suggest?{post}&tag=baking&tag=howto")
    edges = page.locator(".network .edge")
    expect(edges.first).to_be_attached()
    at_a_glance = edges.count()
    assert at_a_glance <= 16  # Two edges for each of eight tags.
    assert not {"the", "s", "to"} & {*page.locator(".network .label").all_text_contents()}
    expect(page.locator(".activated.card")).to_be_in_viewport(ratio=1)
    counts = []
    for pick in page.locator(".pick").all():
        pick.click()
        counts.append(edges.count())
    assert min(counts) >= at_a_glance < max(counts)


def test_the_network_names_times_in_full_and_owns_up_to_missing_lines(visit, embedded):
    def reason(role, source):
        return Reason("", 0.5, (Step("CLUE_TO_TAG", role, source, "bread", 1, 2),))

    reasons = (reason("time", "the latest day or two"), reason("collection", "the collection"))
    bread, near = Suggestion("bread", 0.5, reasons=reasons), Suggestion("baking", 0.4)
    tab = visit(embedded)
    answer = []

    def reply(route):
        route.fulfill(json={"suggestions": [s.to_json() for s in answer], **activated(answer)})

    tab.page.route("**/api/network", reply)
    for tags, notes in (([], 0), ([bread], 0), ([bread, near], 1)):
        answer[:] = tags
        page = tab.go("suggest?title=Rye")
        expect(page.locator(".results[aria-busy=false]")).to_be_visible()
        expect(page.locator(".legend li", has_text="no line")).to_have_count(notes)
    labels = page.locator(".network .activated .label").all_text_contents()
    assert sorted(labels) == ["all posts", "latest days"]


def test_the_address_holds_the_camera_and_outlives_a_node(visit, embedded):
    tab = visit(embedded)
    page = tab.go("browse?open=tag:bread&open=tag:gone&open=nonsense")
    tab.told("No tagged post has “gone”")
    first = view_box(page)
    tooltips = page.locator(".link title").all_text_contents()
    assert len({*tooltips}) == len(tooltips) > 12
    tab.button("Zoom in").click()
    page.locator(".neighbours .opened").hover()
    page.mouse.down()
    page.mouse.move(300, 300)
    page.mouse.up()
    moved = view_box(page)
    assert moved != first
    assert re.search(r"\?open=tag%3Abread&limit=12&view=", page.url)
    page.reload()
    assert all(abs(now - then) < 6 for now, then in zip(view_box(page), moved, strict=True))


def test_fingers_drag_and_pinch_the_picture_and_not_the_page(visit, embedded):
    tab = visit(embedded, window=PHONE)
    page = tab.go("browse?open=tag:bread")
    devtools = page.context.new_cdp_session(page)

    def touch(*steps):
        for kind, points in zip(("Start", "Move", "Move", "End"), (*steps, []), strict=True):
            points = [{"x": x, "y": y, "id": n} for n, (x, y) in enumerate(points)]
            devtools.send(
                "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points}
            )
            page.evaluate("() => new Promise(requestAnimationFrame)")
        return view_box(page)

    _, top, width, _ = view_box(page)
    assert touch([(60, 500)], [(60, 450)], [(60, 400)])[1] > top + 50
    pinch = ([(195 - apart, 400), (195 + apart, 400)] for apart in (40, 60, 80))
    assert abs(touch(*pinch)[2] - width / 2) < 5
    assert page.evaluate("[scrollY, visualViewport.scale]") == [0, 1]


def test_an_edge_leads_to_its_posts(visit, embedded):
    tab = visit(embedded)
    page = tab.go("browse?open=tag:bread")
    for neighbour in ("the tag “baking”", "the title word “sourdough”"):
        edge = page.locator(".link", has_text=neighbour)
        count = edge.text_content().partition(" with ")[0]
        box = edge.locator(".edge").bounding_box()
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        expect(page.locator(".total")).to_have_text(count)
        expect(page.locator(".posts > li")).to_have_count(int(count.split()[0]))
        page.go_back()
    page.get_by_role("link", name="with the tag “baking” too").press("Enter")
    expect(page.locator("span.chip.tag")).to_have_text(["tag: bread", "tag: baking"])

    tab.go("suggest?title=Sourdough&method=harenslak&why=bread")
    edge = page.locator(".link", has_text="From the title word “sourdough” to the tag “bread”")
    edge.dispatch_event("click")
    expect(page.locator(".total")).to_have_text(count)
