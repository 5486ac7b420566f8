import pytest

from tagrec.errors import InputError
from tagrec.server.app import create_app

TOKEN = "0123456789abcdef"
SITE = "https://catalogue.example"
ALLOWS = "Access-Control-Allow-Origin"


def ask(client, origin, method="GET", token=TOKEN):
    headers = {"Origin": origin, "Sec-Fetch-Site": "cross-site"}
    headers |= {"Authorization": f"Bearer {token}"} if token else {}
    response = client.open("/v1/projects", method=method, headers=headers)
    return response.status_code, response.headers.get(ALLOWS)


@pytest.mark.parametrize("allowed", [SITE, "HTTPS://Catalogue.example:443/", "*"])
def test_an_allowed_site_is_answered_but_still_needs_the_token(embedded, allowed):
    client = create_app(embedded, token=TOKEN, allow_origins=[allowed]).test_client()
    assert ask(client, SITE, "OPTIONS", token=None) == (204, SITE)
    assert ask(client, SITE) == (200, SITE)
    assert ask(client, SITE, token=None) == (401, SITE)


@pytest.mark.parametrize("origin", ["http://catalogue.example", f"{SITE}.other.example", "null"])
@pytest.mark.parametrize("method", ["GET", "OPTIONS"])
def test_other_sites_are_refused(embedded, origin, method):
    client = create_app(embedded, token=None, allow_origins=[SITE]).test_client()
    assert ask(client, origin, method) == (403, None)


@pytest.mark.parametrize("allowed", ["*", "catalogue.example", f"{SITE}/page"])
def test_a_wrong_origin_or_any_site_with_no_token_is_refused(embedded, allowed):
    with pytest.raises(InputError):
        create_app(embedded, token=None, allow_origins=[allowed])
