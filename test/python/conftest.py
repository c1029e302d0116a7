import os
import tempfile

import numpy as np
import pytest


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """Each test works in an empty folder, and leaves no temporary file."""
    work, temporary = tmp_path / "work", tmp_path / "temporary"
    work.mkdir()
    temporary.mkdir()
    monkeypatch.chdir(work)
    monkeypatch.setenv("TMPDIR", str(temporary))
    monkeypatch.setattr(tempfile, "tempdir", None)
    yield
    assert [name for name in os.listdir(temporary) if name.startswith("segsim-")] == []


@pytest.fixture
def case():
    """A block that the mask has in part, beside a false one, in a grid whose sizes and spacings all differ."""
    reference, initial = np.zeros((2, 12, 16, 20), bool)
    reference[3:9, 4:12, 5:15] = True
    initial[3:9, 4:12, 5:11] = initial[1:3, 1:4, 16:19] = True
    image = 100.0 * reference + np.arange(20)
    return {"name": "=007", "image": image, "reference": reference, "initial": initial, "spacing_zyx_mm": (2.5, 0.7, 1)}
