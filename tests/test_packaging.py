import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parent.parent
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
CORE = PYPROJECT["project"]["dependencies"]
EXTRAS = [
    each for extra in PYPROJECT["project"]["optional-dependencies"].values() for each in extra
]


def pins(name):
    return dict(line.split()[0].split("==") for line in (ROOT / name).read_text().splitlines())


@pytest.mark.parametrize(
    ("file", "wanted"), [("requirements.txt", CORE), ("requirements-dev.txt", CORE + EXTRAS)]
)
def test_the_pins_meet_the_declared_dependencies(file, wanted):
    pinned = pins(file)
    for each in map(Requirement, wanted):
        if each.name != "tagrec":
            assert pinned[canonicalize_name(each.name)] in each.specifier


def test_users_get_the_versions_that_are_tested():
    assert pins("requirements.txt").items() <= pins("requirements-dev.txt").items()


def test_every_package_is_shipped():
    found = {
        ".".join(file.parent.relative_to(ROOT).parts) for file in ROOT.glob("tagrec/**/__init__.py")
    }
    assert {*PYPROJECT["tool"]["setuptools"]["packages"]} == found | {"tagrec.cypher", "tagrec.web"}
