import json

import pytest

import andrey


@pytest.fixture
def fit():
    return andrey.pc(andrey.data.load_dataset("sachs").data)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda saved: "raf,mek\n1,2", "not JSON"),
        (lambda saved: "[]", "not a saved result"),
        (lambda saved: json.dumps(saved | {"format_version": 99}), "version 99.*Upgrade"),
        (lambda saved: json.dumps(saved | {"edges": None}), "damaged"),
        (lambda saved: json.dumps(saved | {"nodes": ["raf"]}), "not among the labels"),
    ],
)
def test_load_says_what_is_wrong_with_a_file(fit, tmp_path, change, message):
    path = tmp_path / "fit.json"
    fit.save(path)
    path.write_text(change(json.loads(path.read_bytes())))
    with pytest.raises(ValueError, match=message):
        andrey.load(path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_load_reads_a_file_that_an_editor_saved_again(fit, tmp_path, encoding):
    path = tmp_path / "fit.json"
    fit.save(path)
    path.write_text(json.dumps(json.loads(path.read_bytes()), indent=2), encoding, newline="\r\n")
    assert andrey.load(path).structure == fit.structure


def test_save_does_not_write_json_over_a_table(fit, tmp_path):
    (tmp_path / "data.csv").write_text("a,b")
    with pytest.raises(ValueError, match=r"\.json"):
        fit.save(tmp_path / "data.csv")
    assert (tmp_path / "data.csv").read_text() == "a,b"
