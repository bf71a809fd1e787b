import hashlib
import re

import polars as pl
import pytest

import andrey
from andrey.data import load_dataset
from andrey.data.published import FOLDER


def test_sachs_has_its_stated_checksum():
    [stated] = re.findall(r"[0-9a-f]{64}", (FOLDER / "sachs" / "SOURCE.md").read_text())
    measured = (FOLDER / "sachs" / "cyto_full_data.csv").read_bytes()
    assert hashlib.sha256(measured).hexdigest() == stated


def test_sachs_matches_an_independent_copy(outside_data):
    expected = pl.read_csv(outside_data / "sachs" / "sachs_observational.csv")
    assert load_dataset("sachs").data.select(expected.columns).equals(expected)


def test_the_shuffle_moves_the_truth_too():
    plain, shuffled = load_dataset("sachs", shuffle=False), load_dataset("sachs")
    assert plain.data.columns != shuffled.data.columns == list(shuffled.graph.labels)
    assert set(plain.graph.edges()) == set(shuffled.graph.edges())
    assert len(plain.graph.edges()) == 17
    fits = [andrey.pc(sample.data).structure for sample in (plain, shuffled)]
    assert andrey.metrics.shd(*fits) == 0


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(ValueError, match="sachs"):
        load_dataset("sax")
