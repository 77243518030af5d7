from importlib import resources


def test_the_starter_keeps_its_promises(starter):
    catalogue = starter.catalogue
    vocabulary = (resources.files("core.data") / "vocabulary.txt").read_text(encoding="utf-8").splitlines()
    lengths = catalogue.tags.matrix.sum(axis=1)
    assert catalogue.popularity.min() >= 12
    assert set(catalogue.tags.names) <= set(vocabulary)
    assert lengths.max() <= 14
    assert (lengths >= 8).mean() > 0.99
    assert len(set(catalogue.items["synopsis"].drop_null().to_pylist())) == catalogue.size
    assert "model-labelled" in " ".join(catalogue.about.sources)
