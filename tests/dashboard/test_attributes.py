import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_docs_list_every_data_attribute_and_no_other():
    """A new attribute needs a row in docs/dashboard.md."""
    used = set()
    for path in [*ROOT.glob("dashboard/templates/**/*.html"), *ROOT.glob("assets/js/*"), *ROOT.glob("assets/css/*")]:
        text = path.read_text(encoding="utf-8")
        used |= set(re.findall(r"[\s\[]data-([a-z-]+)", text))
        used |= {re.sub("[A-Z]", r"-\g<0>", name).lower() for name in re.findall(r"\.dataset\.(\w+)", text)}
    first_cells = re.findall(r"^\| `data-.*?\|", (ROOT / "docs/dashboard.md").read_text(encoding="utf-8"), re.M)
    assert set(re.findall(r"`data-([a-z-]+)`", "".join(first_cells))) == used
