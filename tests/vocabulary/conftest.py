import pytest

SKOS = """
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix : <http://example.org/Food/> .

:baking a skos:Concept ; skos:prefLabel "baking"@en, "leivonta"@fi ; skos:notation "64.1" .
:bread a skos:Concept ; skos:prefLabel "bread"@en, "leipä"@fi ; skos:altLabel "loaves"@en ;
    skos:hiddenLabel "braed"@en ; skos:broader :baking ; skos:related :yeast .
:rye a skos:Concept ; skos:prefLabel "rye bread"@en, "ruisleipä"@fi ; skos:broader :bread .
:yeast a skos:Concept ; skos:prefLabel "yeast"@en, "hiiva"@fi .
:bird a skos:Concept ; skos:prefLabel "turkey"@en, "kalkkuna"@fi .
:land a skos:Concept ; skos:prefLabel "Turkey"@en, "Turkki"@fi .
:lard a skos:Concept ; skos:prefLabel "lard"@en ; owl:deprecated true .
"""


@pytest.fixture
def skos(tmp_path):
    path = tmp_path / "food.ttl"
    path.write_text(SKOS, "utf-8")
    return path


@pytest.fixture
def uri():
    return "http://example.org/Food/{}".format
