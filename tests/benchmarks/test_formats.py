"""Files as people save them read like the clean one."""

import csv
import datetime
import json
from io import StringIO

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from support.published import picture, write_table
from vst.benchmarks.entries import BenchmarkSettings
from vst.benchmarks.formats.text import SAMPLE_BYTES, lines, listed
from vst.benchmarks.item_file import describe
from vst.errors import UserError

HEADER = ["id", "question", "A", "B", "C", "D", "answer", "image", "category"]
ROWS = [
    ["001", "Which café; if any?", "None", "NA", "null", "007", "007", "img/a.png", "NA"],
    ["002", 'What is "due",\nin €?', "", "", "", "", "1.50", "img/a.png", "None"],
]
ITEMS = [
    {"id": "001", "question": "Which café; if any?", "options": ["None", "NA", "null", "007"]}
    | {"answer": "D", "image": "img/a.png", "category": "NA"},
    {"id": "002", "question": 'What is "due",\nin €?', "options": []}
    | {"answer": "1.50", "image": "img/a.png", "category": "None"},
]
LINES = "".join(json.dumps(item, ensure_ascii=False) + "\n" for item in ITEMS)


def table(rows, **dialect):
    text = StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


CLEAN = table([HEADER, *ROWS])
SAVED = {
    "clean.csv": CLEAN,
    "tabs.tsv": table([HEADER, *ROWS], delimiter="\t"),
    "semicolons.CSV": "sep=;\n" + table([[*HEADER, "cost, net"], *ROWS], delimiter=";"),
    "quoted.csv": table([HEADER, *ROWS], quoting=csv.QUOTE_ALL),
    "header.csv": table([[f" {name.swapcase()} " for name in HEADER], *ROWS]),
    "title.csv": table([["Question bank, draft 2"], [], HEADER, [], ROWS[0], [""] * 9, ROWS[1]]),
    "extra.csv": table([["", "x", "note", "note", *HEADER], *([*"1234", *row] for row in ROWS)]),
    "joined.csv": table([HEADER, ROWS[0]]) + "\ufeff" + table([HEADER, ROWS[1]]),
    "backslashes.csv": CLEAN.replace("img/", "img\\"),
    "clean.jsonl": LINES,
    "numbers.jsonl": LINES.replace('"1.50"', "1.50").replace('"question"', '"Question"'),
    "array.jsonl": json.dumps(ITEMS, indent=1),
    "clean.json": json.dumps(ITEMS),
    "lines.json": LINES,
    "wrapped.json": json.dumps({"version": 2, "data": ITEMS}),
    "keyed.json": json.dumps(
        {item["id"]: {key: item[key] for key in item if key != "id"} for item in ITEMS}
    ),
}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "img").mkdir()
    (tmp_path / "img/a.png").write_bytes(picture("a")["bytes"])
    return tmp_path


def workbook(file, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return book


@pytest.mark.parametrize("name", SAVED)
def test_a_text_file_reads_like_the_clean_one(folder, name):
    (folder / name).write_bytes(SAVED[name].encode())
    assert list(describe(folder / name)) == ITEMS


@pytest.mark.parametrize("name", ["clean.csv", "clean.jsonl"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_the_encoding_changes_nothing(folder, name, encoding):
    (folder / name).write_bytes(SAVED[name].encode(encoding))
    assert list(describe(folder / name)) == ITEMS


@pytest.mark.parametrize(
    ("word", "encoding"),
    [
        *((word, "cp1252") for word in ("Müller", "£5", "m²", "It’s", "½", "São")),
        ("图里有几只猫", "gbk"),
        ("猫は何匹いますか", "cp932"),
        ("Сколько кошек на картинке", "cp1251"),
    ],
)
def test_one_word_is_enough_to_know_a_windows_code_page(tmp_path, word, encoding):
    (tmp_path / "a.csv").write_bytes(f"question,answer\nWhat?,{word}".encode(encoding))
    assert list(lines(tmp_path / "a.csv"))[-1] == f"What?,{word}"


def test_an_accent_far_into_an_ascii_file_is_never_garbled(tmp_path):
    file = tmp_path / "a.csv"
    file.write_bytes(b"x" * SAMPLE_BYTES + "\ncafé\n".encode())
    assert list(lines(file))[-1] == "café\n"
    file.write_bytes(b"x" * SAMPLE_BYTES + "\ncafé\n".encode("cp1252"))
    with pytest.raises(UserError, match="set `encoding`"):
        list(describe(file))
    with pytest.raises(UserError, match=r"Save it as UTF-8\.$"):
        listed(file)
    assert list(lines(file, "cp1252"))[-1] == "café\n"


def test_a_workbook_and_a_parquet_file_read_like_the_clean_one(folder):
    workbook(folder / "a.xlsx", notes=[["Read me"]], items=[["Title"], [], HEADER, *ROWS])
    assert list(describe(folder / "a.xlsx")) == ITEMS
    rows = [{"images": [item["image"]]} | item | {"image": None} for item in ITEMS]
    write_table(folder / "a.parquet", rows)
    assert list(describe(folder / "a.parquet")) == ITEMS


def workbook_with_answer(folder, value, code):
    rows = [["question", "answer", "image", "added"], ["Q", value, "img/a.png", datetime.time(9)]]
    book = workbook(folder / "a.xlsx", items=rows)
    book["items"]["B2"].number_format = code
    book.save(folder / "a.xlsx")
    return folder / "a.xlsx"


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (12.0, "General", "12"),
        (0, "General", "0"),
        (0.1 + 0.2, "General", "0.3"),
        (0.00001, "General", "0.00001"),
        (7, "000", "007"),
        (1.5, "0.00", "1.50"),
        (-3.14159, "0.00", "-3.14159"),
        (0.62, "0%", "62%"),
        (1, "0%", "100%"),
        (1200, '"$"#,##0_);[Red]("$"#,##0)', "$1,200"),
        (datetime.date(2024, 3, 5), "yyyy-mm-dd", "2024-03-05"),
    ],
)
def test_a_number_in_a_cell_reads_as_it_is_shown(folder, value, code, shown):
    (item,) = describe(workbook_with_answer(folder, value, code))
    assert item["answer"] == shown


@pytest.mark.parametrize(
    ("value", "code", "cause"),
    [
        (datetime.date(2024, 3, 4), "d-mmm", "stored as a date"),
        (0.75, "# ?/?", "fraction"),
        ("#NAME?", "General", "shows the error"),
    ],
)
def test_a_cell_whose_text_the_spreadsheet_lost_is_a_fault(folder, value, code, cause):
    with pytest.raises(UserError, match=f"row 2: `answer` .*{cause}"):
        describe(workbook_with_answer(folder, value, code))


def test_a_merged_cell_holds_for_each_of_its_rows(folder):
    book = workbook(folder / "a.xlsx", items=[HEADER, *ROWS])
    book["items"].merge_cells("I2:I3")
    book.save(folder / "a.xlsx")
    assert [item["category"] for item in describe(folder / "a.xlsx")] == ["NA", "NA"]


def test_items_on_two_sheets_need_a_choice(folder):
    workbook(folder / "a.xlsx", old=[HEADER, ROWS[0]], new=[HEADER, *ROWS])
    with pytest.raises(UserError, match=r"several sheets \(old, new\)"):
        describe(folder / "a.xlsx")
    assert list(describe(folder / "a.xlsx", BenchmarkSettings(sheet="new"))) == ITEMS


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "question,image,answer\nHow much?,img/a.png,1,50", "row 2: has 4 cells"),
        ("a.tsv", 'question\tanswer\timage\n"Stop" means?\tx\timg/a.png', "row 2: has a stray"),
        ("a.csv", 'question,answer,image\n"Why,x,img/a.png\nHow,y,img/a.png', "row 2: has a stray"),
        ("a.csv", "question,answer,image,Answer\n", "more than one column `answer`"),
        ("a.csv", "question,solution,image\n", "no column `answer`; its columns are question, sol"),
        ("a.csv", "Why?,x,img/a.png\n", "has no header"),
        ("a.csv", "question,answer,image\n", "holds no items"),
        ("a.jsonl", LINES + "\n{oops\n", "line 4: is not valid JSON"),
        ("a.jsonl", '{"question": "Q", "gold": "x", "image": "a"}', "no column `answer`"),
        ("a.json", json.dumps({"dev": ITEMS, "test": ITEMS}), r"several lists \(dev, test\)"),
        ("a.json", "[" * 100_000, "is not valid JSON"),
        ("a.xlsx", CLEAN, "is no xlsx workbook"),
        ("a.parquet", CLEAN, "is no whole Parquet file"),
        ("a.doc", CLEAN, "of no kind that we read"),
    ],
    ids=lambda value: value[:20],
)
def test_an_ambiguous_or_broken_file_gets_its_cause(folder, name, content, message):
    (folder / name).write_bytes(content.encode())
    with pytest.raises(UserError, match=message):
        describe(folder / name)


CELL = st.text("ab ,;|\t\n\"'é\u2028", min_size=1).filter(lambda text: text == text.strip())


@settings(
    derandomize=True,
    max_examples=60,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(st.tuples(CELL, CELL), min_size=1, max_size=4), st.sampled_from(",;\t|"))
def test_any_text_comes_back_from_a_delimited_file(folder, pairs, delimiter):
    rows = [("question", "answer", "image"), *((*pair, "img/a.png") for pair in pairs)]
    (folder / "a.csv").write_bytes(table(rows, delimiter=delimiter).encode("utf-8-sig"))
    assert [(item["question"], item["answer"]) for item in describe(folder / "a.csv")] == pairs
