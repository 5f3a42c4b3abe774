import csv
import io
import pickle
import random

import pytest

from tests.data.files import dataset_from, read_values, table_of, values_of
from tui_eval._core.study.study import Study
from tui_eval._core.support import limits
from tui_eval._core.support.errors import InputError
from tui_eval._data.readers import csv_files
from tui_eval._data.readers.formats import read_table

PLAIN = "town,area,price\nParis,1.5,10\nNîmes,2.25,2000\nParis,3,-30\nLyon,4,40\n"
VALUES = {
    "town": ["Paris", "Nîmes", "Paris", "Lyon"],
    "area": [1.5, 2.25, 3, 4],
    "price": [10, 2000, -30, 40],
}
HEADER, ROWS = PLAIN.split("\n", 1)
FRENCH = PLAIN.replace(",", ";").replace(".", ",")

SAME_TABLE = {
    "plain": PLAIN,
    "windows": PLAIN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": PLAIN.replace("\n", "\r"),
    "doubled line ends": PLAIN.replace("\n", "\r\r\n"),
    "byte-order mark": PLAIN.encode("utf-8-sig"),
    "utf-16 with tabs": PLAIN.replace(",", "\t").encode("utf-16"),
    "separate accents": PLAIN.replace("î", "i\u0302"),
    "decimal commas": FRENCH,
    "spaced thousands": FRENCH.replace("2000", "2\u00a0000,00"),
    "pointed thousands": FRENCH.replace("2000", "2.000"),
    "quoted thousands": PLAIN.replace("2000", '"2,000"'),
    "quoted decimal commas": PLAIN.replace("1.5", '"1,5"').replace("2.25", '"2,25"'),
    "spaces": PLAIN.replace(",", " "),
    "spaces and decimal commas": FRENCH.replace(";", " "),
    "aligned": "".join(f"  {line}  \n" for line in PLAIN.replace(",", "   ").splitlines()),
    "padded quotes": PLAIN.replace(",", ", ").replace("2000", '"2,000"'),
    "markdown": "".join(
        f"| {line.replace(',', ' | ')} |\n" for line in [HEADER, "---,---,--:", *ROWS.split()]
    ),
    "excel's separator line": "sep=;\n" + FRENCH,
    "title": "Sales, first quarter\n\n" + PLAIN,
    "padded title": "Ventes, 2024;;\n;;\n" + FRENCH + ";;\n",
    "export details": "Exported by,Ann,\nRows,4,\n\n" + PLAIN,
    "comments": f"# made by hand, in a hurry, once\n{HEADER}\n# first rows\n{ROWS}#end\n",
    "names in a comment": f"# {HEADER}\n{ROWS}",
    "group names": "Place,Flat,Flat\n" + PLAIN,
    "units": f"{HEADER}\n,m²,€\n{ROWS}",
    "one unit": f"{HEADER}\n,-,$\n{ROWS}",
    "empty rows": PLAIN.replace("\nParis,3", "\n\n,,\n   \n\u00a0,,\nParis,3") + "\n\n",
    "footer": PLAIN + "Total,10.75,2020\n\nSource: the land registry\n",
    "trailing separators": PLAIN.replace("\n", ",\n"),
    "trailing separators in rows only": HEADER + "\n" + ROWS.replace("\n", ",\n"),
    "trailing separator in the header only": f"{HEADER},\n{ROWS}",
    "no final line end": PLAIN.rstrip(),
}


@pytest.mark.slow
@pytest.mark.parametrize("content", SAME_TABLE.values(), ids=SAME_TABLE)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, content):
    table = table_of(tmp_path, content)
    assert values_of(table) == VALUES
    assert table.warnings == ()


def test_an_instruments_long_preamble_is_skipped(tmp_path):
    preamble = "".join(f"Setting {i}: on\n" for i in range(100))
    many = values_of(table_of(tmp_path, preamble + PLAIN + ROWS * 49))
    assert many == {name: values * 50 for name, values in VALUES.items()}
    assert values_of(table_of(tmp_path, preamble + PLAIN, header_row=101)) == VALUES


def test_every_guess_is_stated(tmp_path):
    content = "Ventes;;\n" + FRENCH + ";;\nTotal;10,75;2020\n"
    assert table_of(tmp_path, content.encode("cp1252")).reading == (
        "windows-1252 text",
        "separated by semicolons",
        "decimal comma",
        "header on line 2",
        "skipped 1 empty row",
        'skipped line 8, "Total", under the data',
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("a:b\n1:2\n", {"separator": ":"}, {"a": [1], "b": [2]}),
        ("a\tb;c\n1\t2;3\n", {"separator": "semicolon"}, {"a b": ["1\t2"], "c": [3]}),
        ("a;b\n1.234;1\n", {"decimal": ","}, {"a": [1234], "b": [1]}),
        ("a;b\n1.234;1\n", {"decimal": "."}, {"a": [1.234], "b": [1]}),
        ("a,b\nМир,1\n".encode("cp1251"), {"encoding": "cp1251"}, {"a": ["Мир"], "b": [1]}),
        ("a,b\n1,2\n".encode("utf-16-le"), {"encoding": "utf-16-le"}, {"a": [1], "b": [2]}),
        ("a,b\nc,d\n1,2\n", {"header_row": 2}, {"c": [1], "d": [2]}),
        ("7,3\n1,2\n", {"header_row": 1}, {"7": [1], "3": [2]}),
        ("a,b\nc,d\n", {"header_row": 0}, {"column1": ["a", "c"], "column2": ["b", "d"]}),
        ("a,b\n-999.0,x\n1,?\n", {"missing": ("-999", "?")}, {"a": [None, 1], "b": ["x", None]}),
    ],
)
def test_guesses_can_be_overruled(tmp_path, content, options, expected):
    assert values_of(table_of(tmp_path, content, **options)) == expected


@pytest.mark.slow
@pytest.mark.parametrize(
    ("content", "names", "rows"),
    [
        ("5.1,3.5,setosa\n4.9,3,setosa\n6,2,other\n", ("column1", "column2", "column3"), 3),
        ("p,x,s\ne,x,s\np,b,y\ne,b,y\n", ("column1", "column2", "column3"), 4),
        ("land,2019,2020\nPeru,5,7\nChad,6,1\nMali,2,2\n", ("land", "2019", "2020"), 3),
        ("0,1,2\n5,7,1\n6,1,9\n", ("0", "1", "2"), 2),
        ("400,403,410,y\n5,7,1,1\n6,1,9,2\n6,1,9,3\n", ("400", "403", "410", "y"), 3),
        (",a,b\n0,5,7\n1,6,1\n", ("row name", "a", "b"), 2),
        ('"a" "b"\n"Fiat 128" 5 7\n"Volvo" 6 1\n', ("row name", "a", "b"), 2),
        ("a,,a,a (2)\n1,2,3,4\n5,6,7,9\n", ("a", "column2", "a (3)", "a (2)"), 2),
        ("a,,c\nx,u,p\ny,u,p\nx,v,p\n", ("a", "column2", "c"), 3),
        ("#,a\n1,5\n2,7\n", ("#", "a"), 2),
        ("# of rooms,a\n1,5\n2,7\n", ("# of rooms", "a"), 2),
        ("who,mass\nAl,5 kg\n\nBo,6 kg\nCy,7 kg\n", ("who", "mass"), 3),
        ("# a b\n1 5\n2 7\n", ("a", "b"), 2),
        ("hue,a\n#ff0000,5\n#00ff00,7\n", ("hue", "a"), 2),
        ("a,tags\n1,x;y\n2,x;z\n3,y;z\n", ("a", "tags"), 3),
        ('1.5   8   30\t"a b"\n2.5   4   70\t"c"\n', tuple(f"column{i}" for i in (1, 2, 3, 4)), 2),
        ("body mass\n1,5\n2,25\n", ("body mass",), 2),
        ("a\n1,234.5\n2,345.5\n", ("a",), 2),
        ("grade,a\ngood,1\npoor,2\naverage,3\n", ("grade", "a"), 3),
        ("town,a\nLyon,1\nNice,\n", ("town", "a"), 2),
    ],
)
def test_names_and_rows_are_told_apart(tmp_path, content, names, rows):
    table = table_of(tmp_path, content)
    assert (table.names, len(table)) == (names, rows)


def test_short_rows_are_filled_with_gaps_and_a_warning(tmp_path):
    table = table_of(tmp_path, "a,b,c\n1,2,3\n4,5\n6,7,8\n9,1,2\n")
    assert values_of(table)["c"] == [3, None, 8, 2]
    assert "line 3" in table.warnings[0].message


@pytest.mark.slow
@pytest.mark.parametrize(
    ("content", "options", "field", "message"),
    [
        ("", {}, "data", "empty"),
        ("NA\n", {"header_row": 0}, "data", "only missing"),
        ("a,b\n", {}, "data", "no rows"),
        ("a,b\n1,2\n3,4,5\n6,7\n8,9\n", {}, "separator", "Line 3 has 3 cells"),
        ('a,b\n1,x\n2,"y\n3,z\n', {}, "data", "Line 3 opens a quote"),
        (b"7z\xbc\xaf\x27\x1c\x00\x04abc", {}, "data", "not text"),
        (b"\xd0\xcf\x11\xe0 not a workbook", {}, "data", "workbook"),
        (b"PAR1\x15 cut short", {}, "data", "Parquet"),
        ("@relation r\n@attribute a real\n@data\n1,2\n", {}, "data", "ARFF"),
        (PLAIN.encode("cp1252"), {"encoding": "utf-8"}, "encoding", "not all utf-8"),
        (PLAIN, {"encoding": "klingon"}, "encoding", "klingon"),
        (PLAIN, {"separator": "ab"}, "separator", "one character"),
        (PLAIN, {"decimal": ";"}, "decimal", "decimal mark"),
        (PLAIN, {"header_row": 99}, "header_row", "line 99"),
        (PLAIN, {"header_row": -1}, "header_row", "line -1"),
        ("a," * limits.COLUMNS + "a\n", {}, "data", "limit"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, options, field, message):
    with pytest.raises(InputError, match=message) as caught:
        table_of(tmp_path, content, **options)
    assert caught.value.field == field


def test_a_wrong_path_gets_advice(tmp_path):
    (tmp_path / "sales.csv").touch()
    with pytest.raises(InputError, match='Did you mean "sales'):
        read_table(str(tmp_path / "sale.csv"), Study())
    with pytest.raises(InputError, match="folder"):
        read_table(str(tmp_path), Study())


def test_a_file_past_the_size_limit_is_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 10)
    with pytest.raises(InputError, match="limit"):
        table_of(tmp_path, PLAIN)


def test_standard_input_is_read(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(FRENCH.encode("cp1252"))))
    assert values_of(read_table("-", Study())) == VALUES


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(csv_files, "BLOCK_CHARACTERS", 700)


@pytest.mark.usefixtures("small_blocks")
def test_stray_text_deep_in_a_file_is_placed_on_its_line(tmp_path):
    rows = '1.5,"two\nlines"\n\n' + "2.5,x\n" * 900 + "oops,x\n" + "2.5,x\n" * 300
    table = table_of(tmp_path, "a,b\n" + rows)
    with pytest.raises(InputError, match='"a", line 905: "oops"'):
        values_of(table)


ODD_LINES = [
    *(f"x;{cell};1" for cell in ("", "NA", "nan", "inf", "1e999", " 2 ", "1.5", "1,5", "$2", "a")),
    *("x;1;NA", "x;;", "x;1", "x;1;2;", "x;1;2;3", ";;", "", "# a;1;2", "#a;1;2", "# a"),
    *('"x\ny";1;2', 'x;"1";""', 'x;1;"2', "Total;1;2", "Total;1;2" + "\n" * 900),
]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(len(ODD_LINES)))
def test_a_file_read_in_blocks_is_as_if_read_at_once(tmp_path, monkeypatch, seed):
    rng = random.Random(seed)
    mark = rng.choice(".,")
    lines = [f"{rng.choice('xy')};{rng.randint(0, 99)}{mark}5;{i % 7}" for i in range(700)]
    for odd in [ODD_LINES[seed % len(ODD_LINES)]] * 2 + rng.sample(ODD_LINES, seed % 3):
        lines.insert(rng.choice([rng.randrange(300, 700), len(lines)]), odd)

    def outcome():
        try:
            table = table_of(tmp_path, "\n".join(["a;b;c", *lines]))
        except InputError as error:
            return str(error)
        columns = [(c.kind, c.values.tobytes(), c.notes, c.problem) for c in table.columns]
        return columns, table.spelled("b"), table.lines.tolist(), table.reading, table.warnings

    at_once = outcome()
    monkeypatch.setattr(csv_files, "BLOCK_CHARACTERS", 800)
    assert outcome() == at_once


def test_each_of_many_short_columns_has_its_own_gaps_and_type(tmp_path):
    table = table_of(tmp_path, "a,b,c\n1,NA,3\n4,5,6\n7,8,9\n")
    assert values_of(table) == {"a": [1, 4, 7], "b": [None, 5, 8], "c": [3, 6, 9]}
    assert [column.notes for column in table.columns] == [(), ('"NA" is missing',), ()]


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_accent_deep_in_a_file_settles_its_encoding(tmp_path, encoding):
    plain = f"{'Lyon' * 50},1\n" * 3000
    table = table_of(tmp_path, f"town,a\n{plain}Nîmes,2\n{plain}".encode(encoding))
    assert table.spelled("town")[3000] == "Nîmes"


@pytest.mark.usefixtures("small_blocks")
def test_a_long_column_keeps_its_spelling(tmp_path):
    codes = [f"{i:04}" for i in range(900)]
    table = table_of(tmp_path, ",code,b\n" + "".join(f",{code},1\n" for code in codes))
    assert pickle.loads(pickle.dumps(table)).spelled("CODE") == codes


@pytest.mark.slow
@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("seed", range(40))
def test_whatever_the_csv_module_writes_reads_back(tmp_path, seed):
    rng = random.Random(seed)
    separator, decimal = rng.choice([",.", ",,", ";,", ";.", "\t.", "\t,", "|."])
    labels = ["a, b", "c;d", 'say "e"', "f\ng", "é|h", "5' 2\"", "NA", None]
    count = rng.choice([12, 300])
    expected = {
        "n": [rng.randint(-5000, 5000) for _ in range(count)],
        "label": ["first", *rng.choices(labels, k=count - 1)],
        "gappy": [0.5] + [rng.choice([None, rng.randint(0, 999) / 4]) for _ in range(count - 1)],
    }
    text = io.StringIO()
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    writer = csv.writer(text, delimiter=separator, quoting=quoting)
    writer.writerows(rng.choice([[], [["Sales, 2024"], []], [["Run", "7"], []]]))
    writer.writerow(expected)
    for n, label, gappy in zip(*expected.values(), strict=True):
        writer.writerow([n, label, "" if gappy is None else str(gappy).replace(".", decimal)])
    content = text.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    assert values_of(table_of(tmp_path, content)) == expected


@pytest.mark.slow
@pytest.mark.parametrize("separator", [",", ", ", ";", "\t", " "])
def test_cells_may_be_in_single_quotes(tmp_path, separator):
    rows = [["'a'", "'b c'"], ["'x, y'", "'1'"], ["'it''s'", "2"], ["""'O\\'Neil "Al"'""", "3"]]
    content = "".join(separator.join(row) + "\n" for row in rows)
    assert read_values(tmp_path, content) == {
        "a": ["x, y", "it's", 'O\'Neil "Al"'],
        "b c": [1, 2, 3],
    }


def test_apostrophes_are_not_quotes(tmp_path):
    towns, eras = ["'s-Hertogenbosch", "'t Zand", "L'Aquila"], ["rockin'", "'90s", "'80s"]
    content = "a,n,b\n" + "".join(f"{a},1,{b}\n" for a, b in zip(towns, eras, strict=True))
    assert read_values(tmp_path, content) == {"a": towns, "n": [1, 1, 1], "b": eras}


@pytest.mark.slow
@pytest.mark.parametrize(
    "declared",
    [
        "continuous\tdiscrete\tstring\tdiscrete\n\t\tmeta\tclass",
        "c\td\ts\tdown up\n\t\tm\tc",
    ],
)
def test_oranges_rows_declare_types_and_roles(tmp_path, declared):
    rows = "1.5\t1\tAl\tup\n?\t1\tAl\tdown\n2.5\t?\tBo\tup\n"
    content = f"x\tzone\twho\tgoal\n{declared}\n{rows}"
    columns = {"x": [1.5, None, 2.5], "zone": ["1", "1", None], "who": ["Al", "Al", "Bo"]}
    assert read_values(tmp_path, content) == columns | {"goal": ["up", "down", "up"]}
    dataset = dataset_from(tmp_path, content, target=None)
    assert (dataset.target, dataset.left_out) == ("goal", (("who", "marked meta in the file"),))


def test_rows_of_single_letters_are_not_oranges(tmp_path):
    assert len(table_of(tmp_path, "cap,stem\nc,d\nc,m\nd,c\nc,m\n")) == 4
