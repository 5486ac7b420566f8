import pytest

import tagrec
from tagrec import transfer
from tagrec.errors import DamagedVocabularyError
from tagrec.graph.store import scan_entries
from tagrec.graph.subjects import stored_subjects
from tagrec.maintenance import check
from tagrec.maintenance.backup import back_up
from tagrec.maintenance.salvage import salvage


@pytest.fixture
def food(embedded, skos, uri):
    embedded.vocabulary.load(skos)
    embedded.learn([{"id": "a", "title": "Buns", "tags": [uri("bread")]}])
    return embedded


def test_a_copy_answers_as_the_original(food, recommender):
    transfer.copy(food.store, recommender.store)
    assert recommender.vocabulary.show() == food.vocabulary.show()
    assert recommender.suggest("Yeast buns", k=3) == food.suggest("Yeast buns", k=3)
    assert check.faults(recommender.store) == {}


@pytest.mark.parametrize("has_posts", [True, False])
def test_a_backup_and_its_salvage_have_the_vocabulary(food, tmp_path, has_posts):
    if not has_posts:
        food.forget("a")
    back_up(food.store, path := str(tmp_path / "backup.db"))
    salvage(path)
    with tagrec.open(path) as saved:
        assert saved.vocabulary.show() == food.vocabulary.show()
        assert [*saved.posts()] == [*food.posts()]
        assert check.faults(saved.store) == {}


@pytest.mark.parametrize("cure", ["repair", "load"])
def test_a_missing_piece_is_found_and_costs_no_post(food, skos, uri, cure, caplog):
    name = next(name for name, _ in scan_entries(food.store, "vocabulary/") if "subjects" in name)
    food.store.write(lambda transaction: transaction.set_entries({name: None}))
    assert check.faults(food.store) == {"vocabulary piece": 1}
    with pytest.raises(DamagedVocabularyError):
        list(stored_subjects(food.store, food.state.settings))
    if cure == "repair":
        check.rebuild(food.store)
        assert "Removed the damaged vocabulary" in caplog.text
        assert food.get("a").tags == (uri("bread"),)
    food.vocabulary.load(skos)
    assert (food.get("a").tags, check.faults(food.store)) == (("bread",), {})
