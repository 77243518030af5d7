import csv
import gzip
import io
import zipfile

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from pyarrow import parquet

import core
from core.errors import TasteWheelError
from core.tables import blocks, files
from core.tables import read as tables
from core.tables.cells import as_ids, locate
from core.tables.delimited import records
from core.tables.files import File, decode, list_files
from core.tables.read import read_table
from tests.tables.made_up import ods, xlsx

COLUMNS = {"title": ("title", "name"), "year": (), "rating": ("rating", "your rating")}
CLEAN = 'Title,Year,Rating\nAmélie,2001,4.5\n"Monsters, Inc.",2001,3\n2012,,0.5\n'
seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)


def read(data, name="mine.csv"):
    return read_table(File(name, data.encode() if isinstance(data, str) else data), COLUMNS, ["title"])


def ratings(*cells, separator="\t", **options):
    table = read(f"title{separator}rating\n" + "".join(f"x{separator}{cell}\n" for cell in cells))
    return table.numbers("rating", **options).tolist()


SEMICOLONS = "Title;Year;Rating\r\nAmélie;2001;4,5\r\nMonsters, Inc.;2001;3\r\n2012;;0,5\r\n"
SAVED = {
    "clean": CLEAN,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "windows-1252": CLEAN.encode("cp1252"),
    "decomposed accents": CLEAN.replace("é", "e\u0301"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "semicolons and decimal commas": SEMICOLONS,
    "sep= line": "sep=;\r\n" + SEMICOLONS,
    "tabs": SEMICOLONS.replace(";", "\t"),
    "title above": 'My "best films, by year\n\n' + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n,,\n\n"),
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "other headings": CLEAN.replace("Title,Year,Rating", " NAME , year,Your_Rating"),
    "spaces": 'Title, Year, Rating\n Amélie\xa0, 2001, 4.5\n "Monsters, Inc." , 2001, 3\n2012, N/A, .5',
    "header repeated": CLEAN.replace("2012", "Title,Year,Rating\n2012"),
}


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_same_table(way):
    table = read(SAVED[way])
    assert table.text("title") == ["Amélie", "Monsters, Inc.", "2012"]
    np.testing.assert_array_equal(table.numbers("year"), [2001, 2001, np.nan])
    assert table.numbers("rating").tolist() == [4.5, 3, 0.5]


@pytest.mark.parametrize(
    ("titles", "encoding"),
    [
        (["Сталкер", "Солярис"], "cp1251"),
        (["Człowiek z żelaza", "Nóż w wodzie"], "cp1250"),
        (["霸王别姬", "花样年华"], "gbk"),
        (["Les Misérables", "La Cité des enfants perdus", "Ocean’s Eleven"], "cp1252"),
    ],
)
def test_windows_code_pages(titles, encoding):
    assert read("\n".join(["Title", *titles]).encode(encoding)).text("title") == titles


def test_an_accent_far_down_the_file_decides_the_encoding():
    text = "Heat\n" * 50_000 + "Amélie\n"
    assert decode(text.encode(), "x") == decode(text.encode("cp1252"), "x") == text


@pytest.mark.parametrize("make", [xlsx, ods])
def test_a_workbook_is_read_from_the_first_sheet_that_fits(make):
    rows = [["My films"], [], ["Title", "Year", "Rating (1-5)"], ["Monsters, Inc.", 2001, 4.5], [2012, "", "good"]]
    table = read(make({"Notes": [["Nothing here"]], "Films": rows}))
    assert (table.text("title"), table.text("year")) == (["Monsters, Inc.", "2012"], ["2001", ""])
    with pytest.raises(TasteWheelError, match="sheet 'Films', line 5"):
        table.numbers("rating")


def test_a_stray_cell_far_away_is_refused():
    with pytest.raises(TasteWheelError, match="1,001 rows by 16,384 columns"):
        read(xlsx({"Films": [["Title"], *[[]] * 999, [""] * 16_383 + ["x"]]}))


def test_an_oversized_table_is_refused_unread(monkeypatch, tmp_path):
    with (tmp_path / "huge.csv").open("wb") as sparse:
        sparse.truncate(files.MAX_UNPACKED + 1)
    packed = File("huge.csv.gz", gzip.compress(b"Heat\n" * 2**21) * 1700)
    monkeypatch.delattr(File, "open")
    for file in (tmp_path / "huge.csv", packed):
        with pytest.raises(TasteWheelError, match="is over 8 GB"):
            read_table(file, COLUMNS)


def test_too_many_rows_are_refused_from_the_first_few(monkeypatch):
    monkeypatch.delattr(tables, "_read_regular")
    with pytest.raises(TasteWheelError, match="has over 268,435,456 rows"):
        read(gzip.compress(b"title\n" + b"1\n" * 2**21) * 300, "many.csv.gz")


def test_too_many_ratings_are_refused_before_they_are_hashed(monkeypatch, tmp_path):
    (tmp_path / "ratings.csv.gz").write_bytes(gzip.compress(b"user,item\n" + b"1,2\n" * 2**20) * 600)
    monkeypatch.setattr("core.model.parts.digest", lambda _: pytest.fail("The file was hashed."))
    with pytest.raises(TasteWheelError, match="has over 268,435,456 rows"):
        core.load(tmp_path / "ratings.csv.gz")


def test_the_header_is_the_line_that_names_most_columns():
    table = read('Export\nDate,Name,Notes\n2024,My list,"Two\nlines"\n\nPosition,Name,Year\n1,Heat,1995\n\n2,Up\n')
    assert (table.text("title"), table.text("year"), list(table.lines)) == (["Heat", "Up"], ["1995", ""], [7, 9])
    assert "rating" not in table
    assert np.isnan(table.numbers("rating")).all()


def test_one_column_keeps_its_commas():
    assert read("Title\nMonsters, Inc.\nYes; No\n").text("title") == ["Monsters, Inc.", "Yes; No"]


def test_stray_quotes_are_text_and_swallow_no_rows():
    table = read('title\tyear\n"Weird Al" Y\t1\n"Heroes\t2\nLow\t3\n12"\t4\n')
    assert table.text("title") == ['"Weird Al" Y', '"Heroes', "Low", '12"']


def test_a_chain_of_stray_quotes_is_followed_only_once(monkeypatch):
    fed, reader = [], csv.reader
    monkeypatch.setattr(csv, "reader", lambda lines, **how: reader((fed.append(1) or line for line in lines), **how))
    assert len(list(records('x"\t"y\n' * 500, "\t", "chain"))) == 500
    assert len(fed) < 1500


def test_a_file_without_a_header_is_read_in_the_given_order():
    table = read_table(File("m.dat", b'1::"Alien: 3"::x\n2::Up::y\n'), COLUMNS, ["title"], ["year", "title"])
    assert (table.text("title"), table.has_header) == (['"Alien: 3"', "Up"], False)


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1,234.5", "1,234"], [1234.5, 1234]),
        (["1.234,5", "1.234"], [1234.5, 1234]),
        (["4,5", "1,234"], [4.5, 1.234]),
        (["4,5", "3.5"], [4.5, 3.5]),
        (["1.234", "1 000", "−2", "1e3"], [1.234, 1000, -2, 1000]),
    ],
)
def test_the_column_decides_the_decimal_mark(cells, numbers):
    assert ratings(*cells) == numbers


@pytest.mark.parametrize(("cell", "separator"), [("1,234", "\t"), ("1.234", ";")])
def test_a_doubtful_number_is_refused_unless_it_is_a_count(cell, separator):
    with pytest.raises(TasteWheelError, match=r"line 3, column 'rating'.*decimal or thousands"):
        ratings("7", cell, separator=separator)
    assert ratings("7", cell, separator=separator, counts=True) == [7, 1234]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "mine.csv is empty"),
        ("Film;Jahr\nHeat;1995\n", "no title column .* seems to be 'Film', 'Jahr'"),
        ("title,Title\na,b\n", "line 1: two columns are headed"),
        ("title,rating\n\nMonsters, Inc.,4\n", "line 3: there are 3 cells, not 2"),
        ('title,rating\n"Heat,4\nUp,3\n', "line 2: a quotation mark is never closed"),
        ("title,rating\nHeat,4\nUp,good\n", "line 3, column 'rating': 'good' is not a number"),
        ("title,rating\nHeat,inf\n", "'inf' is not a number"),
        ("title,rating\nHeat,1e300\n", "is too large"),
        (b"PK\3\4 and so on", "cut off or damaged"),
        (b"\xd0\xcf\x11\xe0 and so on", "damaged workbook"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF\0", "is a picture"),
        (b"%PDF-1.4\ntitle\n", "is a PDF"),
        ("{\\rtf1\\ansi\ntitle\n}", "is rich text"),
        ("<!DOCTYPE html>\ntitle\n", "is a web page"),
        ("title,year,rating\n" + "Heat,1995,4\n" * 30 + "Up,20", "cut off: its last row lacks cells"),
        ('title,year\nHeat,1995\n"Monsters, I', "never closed. The file seems to have been cut off"),
        ("title\nAmélie\nLé".encode()[:-1], "cut off"),
        (b"PAR1 and so on", "as Parquet"),
        (bytes(range(256)), "is not text"),
    ],
)
def test_a_bad_file_is_refused_with_its_place_and_cause(data, message):
    with pytest.raises(TasteWheelError, match=message):
        read(data).numbers("rating")


def test_parquet_of_any_column_types():
    stream = io.BytesIO()
    titles = pa.array(["Heat", None, "Up", None]).dictionary_encode()
    columns = {"Name": titles, "year": [[1, 2], [], [3], None], "rating": pa.array([4.5, 3, None, None], pa.float32())}
    parquet.write_table(pa.table(columns), stream, row_group_size=2)
    table = read(stream.getvalue())
    assert (table.text("title"), table.text("year")) == (["Heat", "", "Up"], ["[1,2]", "", "[3]"])
    np.testing.assert_array_equal(table.numbers("rating"), [4.5, 3, np.nan])


def test_control_codes_do_not_get_through():
    assert read("title\n\x1b[2JHeat\x07\n" + "Up\n" * 200).text("title")[0] == "[2JHeat"


@seeded
@given(st.text(st.characters(exclude_categories=["Cs", "Cc", "Cf"]), max_size=30))
@example("凉炽尔蔡凉炽尔蔡凉")
def test_valid_utf8_is_never_read_as_anything_else(text):
    data = f'user,item,title\nann,a1,{text}\nann,b2,"Yes, No"\nbob,a1,Café Noir\n'
    assert decode(data.encode(), "x") == data


@seeded
@given(st.lists(st.tuples(*[st.text('ab é,;|"\n', max_size=6)] * 3), max_size=6), st.sampled_from(",;\t"))
def test_what_the_csv_module_writes_is_read_back(rows, separator):
    rows = [(f"t{row[0]}", *row[1:]) for row in rows]
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator).writerows([tuple(COLUMNS), *rows])
    table = read(stream.getvalue())
    assert list(zip(*map(table.text, COLUMNS), strict=True)) == [tuple(cell.strip() for cell in row) for row in rows]


def outcome(data):
    try:
        table = read(data)
    except TasteWheelError as error:
        return str(error)
    return [table.text(column) for column in COLUMNS], list(table.lines)


CELLS = ["a", "1", "", " b ", '"q"', '"q', 'q"', '"x,y"', '"x""y"', '"l\nm"', "c:d", ":", "é", "\r", "title", "year"]


@seeded
@given(
    st.lists(st.lists(st.sampled_from(CELLS[:4] * 8 + CELLS), min_size=3, max_size=3) | st.just([]), max_size=8),
    st.sampled_from([",", ";", "\t", "::"]),
    st.sampled_from(["\n", "\r\n"]),
)
@example([["a", "1", '"q'], ["a", "1", "a"]], ",", "\n")
@example([["a", "1", "a"], ["title", "year", "other"]], ",", "\n")
def test_streaming_agrees_with_reading_record_by_record(rows, separator, end):
    lines = [["A note"], ["title", "year", "other"], *[["plain", "2", "row"]] * 3, *rows]
    data = "".join(separator.join(line) + end for line in lines)
    careful = outcome(data)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tables, "HEAD_BYTES", 48)
        patch.setattr(blocks, "BLOCK_BYTES", 20)
        assert outcome(data) == careful


@pytest.mark.parametrize("separator", [",", "::"])
def test_a_large_clean_file_is_streamed_and_its_errors_name_the_line(separator, monkeypatch):
    monkeypatch.delattr(tables, "_read_records")
    table = read(("title,rating\n" + "Heat,4.5\n" * 20_000 + "\nUp,x\n").replace(",", separator))
    with pytest.raises(TasteWheelError, match="line 20003"):
        table.numbers("rating")


def test_ids_are_numbers_only_when_nothing_is_lost():
    assert as_ids(["007", "8.0", "8", "1,200", "NULL"]) == [7, 8, 8, 1200, None]
    assert as_ids(["007", "7"]) == ["007", "7"]
    assert as_ids(["7", "9" * 30]) == ["7", "9" * 30]
    assert locate(["7", "034X", "12", "x"], ["007", "034X", "12"]) == [0, 1, 2, -1]
    with pytest.raises(TasteWheelError, match="spreadsheet has rounded"):
        read("title\n9.78031E+12\n").ids("title")


def test_a_zip_is_listed_without_its_wrapping_folder_or_hidden_files(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for name in ("set/a.csv", "set/.hidden", "set/old/a.csv", "__MACOSX/set/a.csv"):
            archive.writestr(name, name)
    found = {file.name: file.read() for file in list_files(tmp_path / "a.zip")}
    assert found == {"a.csv": b"set/a.csv", "old/a.csv": b"set/old/a.csv"}


def test_gzip_is_unpacked_up_to_a_limit(monkeypatch):
    packed = gzip.compress(CLEAN.encode())
    assert len(read(packed, "mine.csv.gz")) == 3
    with pytest.raises(TasteWheelError, match=r"Cannot read mine\.csv\.gz"):
        read(packed[:-12], "mine.csv.gz")
    monkeypatch.setattr(files, "MAX_BYTES", 10)
    with pytest.raises(TasteWheelError, match="is over"):
        read(packed, "mine.csv.gz")
