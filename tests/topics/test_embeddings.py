import json
import sys

import numpy as np
import pytest

from core.errors import TasteWheelError
from core.topics import embeddings
from core.topics.build import build_topics
from core.topics.settings import TopicSettings
from tests.topics.made_up import catalogue, groups

needs_extra = pytest.mark.skipif(not embeddings.is_installed(), reason="needs the extra 'semantic'")

WORDS = {"?": [9, 9, 9], "dog": [1, 0, 0], "puppy": [1, 0.1, 0], "ship": [0, 1, 0], "boat": [0, 1, 0.1]}


def field(number, value):
    """One field of a protocol buffer, for numbers and lengths below 2^14."""
    if isinstance(value, int):
        return bytes([number << 3, value])
    size = [len(value)] if len(value) < 128 else [len(value) % 128 + 128, len(value) // 128]
    return bytes([number << 3 | 2, *size]) + value


def write_model(folder, words=WORDS):
    """An ONNX network that looks each word up in a table, and its tokenizer."""
    table = np.array(list(words.values()), "<f4")
    weights = field(1, len(table)) + field(1, 3) + field(2, 1) + field(8, b"table") + field(9, table.tobytes())
    node = field(1, b"table") + field(1, b"input_ids") + field(2, b"tokens") + field(4, b"Gather")
    ids, tokens = (
        field(1, name) + field(2, field(1, field(1, kind))) for name, kind in ((b"input_ids", 7), (b"tokens", 1))
    )
    graph = field(1, node) + field(2, b"lookup") + field(5, weights) + field(11, ids) + field(12, tokens)
    folder.mkdir(exist_ok=True)
    (folder / "model.onnx").write_bytes(field(1, 8) + field(7, graph) + field(8, field(2, 13)))
    vocabulary = {"type": "WordLevel", "vocab": {word: at for at, word in enumerate(words)}, "unk_token": "?"}
    tokenizer = {"version": "1.0", "added_tokens": [], "pre_tokenizer": {"type": "Whitespace"}, "model": vocabulary}
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    return str(folder)


@pytest.fixture
def model(tmp_path, empty_home):
    return write_model(tmp_path / "model")


@needs_extra
def test_a_tag_is_the_mean_of_its_words_without_the_padding(model):
    half = 0.5**0.5
    np.testing.assert_allclose(embeddings.embed(["dog ship", "dog"], model), [[half, half, 0], [1, 0, 0]], atol=1e-6)


@needs_extra
def test_synonyms_that_never_meet_share_a_topic(model):
    films = catalogue([[tag] for tag in ("dog", "ship", "puppy", "boat")] * 5)
    topics = build_topics(films, TopicSettings(tag_similarity="semantic", embedding_model=model, n_topics=2))
    assert groups(topics) == {frozenset({"dog", "puppy"}), frozenset({"ship", "boat"})}


@needs_extra
def test_vectors_are_saved_until_the_model_changes(model, tmp_path):
    steps = []
    for _ in range(2):
        embeddings.embed(["dog"], model, lambda step, share: steps.append(step))
    assert len(steps) == 1
    write_model(tmp_path / "model", WORDS | {"dog": [0, 0, 1]})
    assert embeddings.embed(["dog"], model).tolist() == [[0, 0, 1]]


@needs_extra
@pytest.mark.parametrize("name", ["model.onnx", "tokenizer.json"])
def test_a_damaged_or_missing_file_gets_a_message(model, tmp_path, name):
    (tmp_path / "model" / name).write_text("not a model")
    with pytest.raises(TasteWheelError, match="as a sentence model"):
        embeddings.embed(["dog"], model)
    (tmp_path / "model" / name).unlink()
    with pytest.raises(TasteWheelError, match=r"needs tokenizer\.json"):
        embeddings.embed(["dog"], model)


@needs_extra
def test_no_network_gets_a_message(monkeypatch, tmp_path, empty_home):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(TasteWheelError, match="could not be fetched from Hugging Face"):
        embeddings.embed(["dog"], TopicSettings().embedding_model)


def test_a_missing_extra_gets_a_message(monkeypatch, model):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(TasteWheelError, match="extra 'semantic'"):
        embeddings.embed(["dog"], model)


@needs_extra
@pytest.mark.usefixtures("shared")
def test_the_default_model_knows_what_words_mean():
    tags = ["lawyer", "spaceship", "puppy", "attorney", "space travel", "dog"]
    vectors = embeddings.embed(tags, TopicSettings().embedding_model)
    assert (vectors[:3] @ vectors[3:].T).argmax(axis=1).tolist() == [0, 1, 2]
