def test_only_the_given_settings_change_and_posts_are_counted_anew(client):
    before = client.get("/api/settings").json
    assert client.get("/api/neighbours?kind=word&name=the").status_code == 200
    change = {"drop_stop_words": True, "new_tags": False}
    assert client.patch("/api/settings", json=change).json == before | change
    assert client.get("/api/neighbours?kind=word&name=the").status_code == 404


def test_the_language_is_set_and_left_to_the_posts_again(client):
    def language(wanted):
        settings = client.patch("/api/settings", json={"language": wanted}).json
        return settings["language"], settings["language_is_set"]

    assert [language("german"), language("auto")] == [("german", True), ("english", False)]


def test_a_wrong_change_changes_nothing(client):
    before = client.get("/api/settings").json
    for wrong in ({"min_length": 9, "max_length": 3}, {"language": "elvish"}, {"stems": False}):
        assert client.patch("/api/settings", json=wrong | {"new_tags": False}).status_code == 400
    assert client.get("/api/settings").json == before
