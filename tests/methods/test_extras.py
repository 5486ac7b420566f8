import sys

import pytest
from click.testing import CliRunner

from tagrec import methods
from tagrec.cli import tagrec
from tagrec.errors import InputError


@pytest.mark.parametrize(
    ("module", "extra", "lacking"),
    [("gensim", "topics", ["lsi", "lda"]), ("onnxruntime", "semantic", ["semantic"])],
)
def test_a_method_without_its_extra_is_marked_and_refused(monkeypatch, module, extra, lacking):
    monkeypatch.setitem(sys.modules, module, None)
    missing = {each["name"]: each["extra"] for each in methods.describe() if not each["installed"]}
    assert missing == dict.fromkeys(lacking, extra)
    listed = CliRunner().invoke(tagrec, ["methods"]).stdout.splitlines()
    assert [line.split()[0] for line in listed if f"'tagrec[{extra}]'" in line] == lacking
    for choice in (lacking[0], f"combsum:popular+{lacking[0]}"):
        with pytest.raises(InputError, match=rf"tagrec\[{extra}\]"):
            methods.create(choice)
