import io
import math
import re
import warnings
import zipfile
from ast import literal_eval
from datetime import datetime, time

import ipywidgets
import numpy as np
import openpyxl
import pytest
import xlwt

import labphys as lp

ROWS = [(0.0, 0.125, 1.5), (0.04, -0.25, 1.375), (0.08, 1.234, 1.25), (0.12, 2.5, 0.0015)]
TABLE = [("t", "x", "y"), *ROWS]


def text(
    header="t,x,y", separator=",", number="{}".format, order=(0, 1, 2), scales=(1, 1, 1), tail=""
):
    lines = [separator.join(number(row[i] * scales[i]) for i in order) + tail for row in ROWS]
    return "\n".join([header, *lines] if header else lines) + "\n"


def comma(value):
    return str(value).replace(".", ",")


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def xls(rows):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Raw Data")
    for n, row in enumerate(rows):
        for place, cell in enumerate(row):
            sheet.write(n, place, cell)
    book.save(file := io.BytesIO())
    return file.getvalue()


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def ods(rows, repeats=1):
    def cell(value):
        kind = "string" if isinstance(value, str) else "float"
        return (
            f'<table:table-cell office:value-type="{kind}" office:value="{value}">'
            f"<text:p>{value}</text:p></table:table-cell>"
        ).replace(f' office:value="{value}"' * (kind == "string"), "")

    start = f'<table:table-row table:number-rows-repeated="{repeats}">'
    table = "".join(f"{start}{''.join(map(cell, row))}</table:table-row>" for row in rows)
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f'<body><table:table table:name="A">{table}</table:table></body>',
        }
    )


def with_far(cell=None):
    """A workbook whose last row has a height, and perhaps a stray value."""
    book = openpyxl.Workbook()
    for row in TABLE:
        book.active.append(row)
    book.active.row_dimensions[1_048_576].height = 20
    if cell:
        book.active[cell] = 1
    book.save(file := io.BytesIO())
    return file.getvalue()


def named(name, data):
    (file := io.BytesIO(data)).name = name
    return file


def read(data, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        return lp.read_track(data.encode() if isinstance(data, str) else data, **options)


FORMS = {
    "clean": text(),
    "Tracker": text("mass_A\nt\tx\ty", "\t", lambda v: comma(f"{v:.6E}")).replace("\n", "\r\n"),
    "semicolons": text("t;x;y", ";", comma),
    "quoted decimal commas": text('"t","x","y"', ",", lambda v: f'"{comma(v)}"'),
    "spaces": text("t (s)   x (m)   y (m)", "   "),
    "spaces and decimal commas": text("t x y", " ", comma),
    "pipes": text("t | x | y", " | "),
    "order and case": text("Y,TIME,X", order=(2, 0, 1)),
    "units": text("t/ms,x [cm],y_mm", scales=(1000, 100, 1000)),
    "units in a row": text(
        "Vernier Format 2\nball.cmbl 3/4/2020\nTime\tX\tY\nt\tx\ty\ns\tcm\tcm\n",
        "\t",
        scales=(1, 100, 100),
    ),
    "Vernier": text(
        '"VideoAnalysis: Time (s)","VideoAnalysis: X (m)","VideoAnalysis: Y (m)",'
        '"VideoAnalysis: X Velocity (m/s)"',
        tail=",9",
    ),
    "PASCO": text(
        'Time (s) Run #1,"x-Position, Object #1 (m) Run #1","y-Position, Object #1 (m) Run #1"'
    ),
    "other words": text("Zeit (s),Position x (m),Height (m)"),
    "trailing commas": text("t,x,y,v,", tail=",,"),
    "empty rows and a comment": text("# filmed 2 May, by the window\n\n,,\nt,x,y\n,,").replace(
        "\n0.08", "\n\n# dark\n0.08"
    )
    + ",,\n\n",
    "separator line": text("sep=;\nt;x;y", ";"),
    "old Mac lines": text().replace("\n", "\r"),
    "minus sign": text().replace("-", "−"),
    "latest first": "t,x,y\n" + "".join(reversed(text("").splitlines(True))),
    "utf-8 with a mark": text().encode("utf-8-sig"),
    "utf-16": text("t\tx\ty", "\t").encode("utf-16"),
    "Windows": text("Kugel, 20 °C\nt;x (µm);y", ";", scales=(1, 1e6, 1)).encode("cp1252"),
    "xlsx": workbook(
        Notes=[["hello"]],
        Data=[["ball"], [], [None, "t", "x", "y"], *[(None, *row) for row in ROWS]],
    ),
    "xlsx of text": workbook(Data=[["t", "x", "y"], *[tuple(map(comma, row)) for row in ROWS]]),
    "xlsx with a styled last row": with_far(),
    "xlsx with times of day": workbook(
        A=[TABLE[0], *[(time(0, 0, 0, round(t * 1e6)), x, y) for t, x, y in ROWS]]
    ),
    "xls": xls(TABLE),
    "ods": ods(TABLE),
    "phyphox's zip": zipped(
        {"Raw Data.csv": text(), "meta/time.csv": "t,x\n5,5\n", "__MACOSX/._a.csv": "\0"}
    ),
    "named points": text("Video: Time (s),Video: X Marble (m),Video: Y Marble (m)"),
    "a sensor's channel": text('Time (s) Run #2,"Position, Ch P3 (m)","Height, Ch P4 (m)"'),
    "Italian": text("Tempo (s) Serie 3;Posizione (m) Serie 3;Altezza (m) Serie 3", ";", comma),
    "other lengths and a frame count": text("t,x,y,x error (m),frame", tail=",0.1,7"),
    "row numbers": "t x y\n"
    + "".join(f"{n + 1} {t} {x} {y}\n" for n, (t, x, y) in enumerate(ROWS)),
    "a clock": "t x y\n" + "".join(f"0:00:00:{t * 100:02.0f} {x} {y}\n" for t, x, y in ROWS),
    "wide digits": text().replace("0.04", "０．０４"),
    "units in the first of two headers": text("Time (ms),X (cm),Y\nt,x,y", scales=(1e3, 100, 1)),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_track(form):
    track = read(FORMS[form])
    assert list(track) == ["t", "x", "y"]
    assert track.to_numpy() == pytest.approx(np.array(ROWS))


def test_paths_files_and_uploads(tmp_path):
    (path := tmp_path / "track.csv").write_text(text())
    entry = {
        "name": "a.csv",
        "type": "",
        "size": 1,
        "last_modified": datetime.now(),
        "content": memoryview(text().encode()),
    }
    upload = ipywidgets.FileUpload(value=(entry,))
    for source in (path, str(path), io.BytesIO(path.read_bytes()), upload, upload.value[0]):
        assert lp.read_track(source).equals(read(text()))
    with pytest.raises(ValueError, match="Choose one file"):
        lp.read_track(ipywidgets.FileUpload())


def test_a_missing_y_is_zero_and_a_unit_can_be_given():
    track = read(text("t,x", order=(0, 1)), unit="cm")
    assert (track.x[3], set(track.y)) == (0.025, {0})


def test_a_spin_angle_and_z_are_kept():
    track = read("t,x,z,angle (deg)\n0,1,2,180\n")
    assert track.iloc[0].to_dict() == {"t": 0, "x": 1, "y": 0, "z": 2, "angle": math.pi}


def test_an_empty_cell_stays_empty_and_left_out_rows_are_reported():
    assert np.isnan(read(text().replace("-0.25", "")).x[1])
    with pytest.warns(lp.MeasurementWarning, match="left out 1 row.*line 3"):
        assert len(lp.read_track(text().replace("-0.25,1.375", ",").encode())) == 3
    with pytest.warns(lp.MeasurementWarning, match="from line 6"):
        assert len(lp.read_track((text() + "End of export\n").encode())) == 4


SIDE_BY_SIDE = "mass_A;;;mass_B;;\nt;x;y;t;x;y\n0;1;2;0;3;4\n0,1;1,5;2;0,2;3,5;4\n;;;0,4;3,7;4\n"
SHARED_TIME = "#multi:\n,A,,B\nt,x,y,x,y\n0,1,2,3,4\n0.2,1,2,3.5,4\n0.4,1,2,3.7,4\n"


@pytest.mark.parametrize("data", [SIDE_BY_SIDE, SHARED_TIME])
@pytest.mark.parametrize("track", ["B", 1])
def test_one_of_several_tracks(data, track):
    assert read(data, track=track).to_numpy().tolist() == [[0, 3, 4], [0.2, 3.5, 4], [0.4, 3.7, 4]]


@pytest.mark.parametrize(
    ("data", "words", "settled_by"),
    [
        (SIDE_BY_SIDE, "several tracks.*track='mass_A' or track='mass_B'", {"track": "mass_A"}),
        (text(""), "no header.*columns=", {"columns": ["t", "x", "y"]}),
        (
            "Frame,x\n0,1\n1,2\n",
            "'frames'.*time_unit",
            {"columns": {"t": "Frame", "x": 1}, "time_unit": 1 / 30},
        ),
        (text("t,x (px),y (px)"), "'px'.*unit=", {"unit": 0.001}),
        ("t;x\n0;1,234\n1;2,345\n", "line 2.*decimal=", {"decimal": ","}),
        ("t;x\n0,5;1.234\n1,5;2,5\n", "line 2.*decimal=", {"decimal": ","}),
        ("t,x,angle\n0,1,2\n", "angle_unit=", {"angle_unit": "rad"}),
        (
            workbook(A=[["t", "x"], [0, 1]], B=[["t", "x"], [0, 2]]),
            "several sheets.*sheet=",
            {"sheet": "B"},
        ),
    ],
    ids=range(8),
)
def test_ambiguity_names_the_argument_that_settles_it(data, words, settled_by):
    with pytest.raises(ValueError, match=words):
        read(data)
    assert len(read(data, **settled_by))


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (text().replace("1.375", "1.3x5"), "line 3: '1.3x5' is not a number"),
        (text().replace("0.125,1.5", "oops,bad"), "line 2: 'oops'"),
        (text().replace("0.04", "#DIV/0!"), "line 3: '#DIV/0!'"),
        (text() + "mean,1,1\n", "line 6: 'mean'"),
        (text().replace("0.04", ""), "line 3: the time is empty"),
        (text() + text(""), "line 6: the time does not increase"),
        (text(number=comma), "6 cells where the header has 3"),
        (text("t x y", " ").replace("-0.25 ", ""), "line 3: it has 2 cells"),
        ("", "no rows of numbers"),
        (bytes(range(256)) * 9, "no rows of numbers|not a table"),
        (b"PK\x03\x04junk", "not a table that can be read"),
        (xls(TABLE)[:2000], "not a table that can be read"),
        (with_far("Z1048576"), "limit of 200,000 rows.*stray cell"),
        (with_far("XFD1048576"), "limit of 200,000 rows.*stray cell"),
        (with_far("A200001"), "limit of 200,000 rows.*stray cell"),
        (ods([[1] * 30], repeats=1_000_000), "limit of 200,000 rows"),
        (zipped({"a.csv": b"0" * 20_000_001}), "unpacks to over the limit of 20 MB"),
        ("t,x\n" + ("1," * 1000 + "\n") * 3001, "3,000,000 cells"),
        (workbook(A=[*TABLE, [0.2, "#DIV/0!", 1]]), "line 6: '#DIV/0!'"),
        (workbook(A=[*TABLE, [0.2, datetime(2020, 5, 1), 1]]), "line 6: '2020-05-01"),
        ("t x\n0:00:00:01 1\n0:00:00:02 2\n", "frames or hundredths"),
        ("0.5\n0.9\n", "use lp.read_bounces"),
        (named("ball.cmbl", b"0 1\n"), "Logger Pro project.*Export As"),
        (b"<Document>\n<Rows>\n1\n2\n", "Logger Pro project"),
        (named("ball.trz", zipped({"a.trk": ""})), "Tracker project"),
        ("t,x\n" + "0,1\n" * 200_000, "limit of 200,000 rows"),
        (b"0" * 20_000_001, "limit of 20 MB"),
    ],
    ids=range(27),
)
def test_nothing_is_misread_silently(data, words):
    with pytest.raises(ValueError, match=words):
        read(data)


def test_a_unit_that_contradicts_the_file_is_refused():
    with pytest.raises(ValueError, match="x is in cm, but unit is 'mm'"):
        read(text("t,x (cm),y (cm)"), unit="mm")


@pytest.mark.parametrize(
    "data",
    [
        b"0\n0.5\n0.9\n",
        b"0\n0,5\n0,9\n",
        b"time (ms)\n0\n500\n900\n",
        b"Interval (s)\n0.5\n0.4\n0\n",
        b"Time interval (ms)\n500\n400\n",
        "n;Δt (s)\n1;0,5\n2;0,4\n".encode(),
        b"t\n0.9\n0.5\n0\n",
        b"t\n00:00.00\n00:00.50\n00:00.90\n",
        zipped({"All.csv": "Event time (s)\n0\n0.5\n0.9\n", "meta/a.csv": "time\n1\n"}),
        b'"Event time (s)","Interval (s)"\n0E0,5E-1\n5E-1,4E-1\n9E-1,\n',
        workbook(
            Simple=[["Start (s)", "Stop (s)"], [0, 0.5]],
            All=[["Event time (s)", "Interval (s)"], [0, 0.5], [0.5, 0.4], [0.9, 0]],
        ),
    ],
    ids=range(11),
)
def test_bounce_times(data):
    assert list(lp.read_bounces(data).t) == pytest.approx([0, 0.5, 0.9])


@pytest.mark.parametrize(
    ("data", "columns"),
    [
        (b"Event time (s),Remarks\n0.5,loud\n1.0,fine\n1.4,faint\n", None),
        (b"Who;t;Remarks\nme;0,5;loud\nme;1,0;fine\nme;1,4;faint\n", None),
        (b"0.5,loud\n1.0,fine\n1.4,faint\n", ["t"]),
        (b"0.5,loud\n1.0\n1.4\n", ["t"]),
        (b"Click,Remarks\n0.5,loud\n1.0,\n1.4,\n", {"t": "Click"}),
    ],
)
def test_notes_beside_the_numbers_hide_no_row(data, columns):
    assert list(lp.read_bounces(data, columns=columns).t) == [0.5, 1.0, 1.4]


@pytest.mark.parametrize(
    ("data", "line"), [(b"t\nabout 0.5\n1.0\n1.4\n", 2), (b"t\n0.5\n1.0\n1.4?\n", 4)]
)
def test_a_spoiled_first_or_last_time_is_not_taken_for_a_heading_or_a_footer(data, line):
    with pytest.raises(ValueError, match=f"line {line}: .* is not a number"):
        lp.read_bounces(data)


def test_columns_that_hold_only_notes_are_refused():
    with pytest.raises(ValueError, match=r"picks no table.*columns=\[None, 't'\]"):
        lp.read_bounces(b"loud,0.5\nfaint,1.0\n", columns=["t"])


def test_a_table_says_what_it_was_read_from():
    data = text("ball\nt,x (cm),y (cm)").replace("\n0.08", "\n\n0.08").encode()
    about = {"name": "a.csv", "unit": "cm", "unit_stated": True, "lines": (3, 4, 6, 7)}
    assert read(named("a.csv", data)).attrs == about
    assert read(FORMS["latest first"]).attrs["lines"] == (5, 4, 3, 2)
    assert [read(text()).attrs[key] for key in ("unit", "unit_stated")] == ["m", False]


@pytest.mark.parametrize("heading", ["", "Time (s)\n", "Gaps\n"])
def test_intervals_are_not_taken_for_times_in_reverse(heading):
    data = (heading + "0.8\n0.4\n0.2\n0.1\n").encode()
    with pytest.warns(lp.MeasurementWarning, match="intervals"):
        assert list(lp.read_bounces(data).t) == pytest.approx([0, 0.8, 1.2, 1.4, 1.5])


def test_a_missing_bounce_time_is_reported():
    with pytest.warns(lp.MeasurementWarning, match="left out 1 row.*line 3"):
        assert list(lp.read_bounces(b"t\n0.5\nn/a\n1.4\n").t) == [0.5, 1.4]


@pytest.mark.parametrize("columns", [None, {"t": "t", "x": "x", "y": "y"}, ["t", "x", "y"]])
def test_a_summary_below_the_track_is_left_out_with_a_note(columns):
    with pytest.warns(lp.MeasurementWarning, match="table below the track, from line 7"):
        track = lp.read_track((text() + "\nPoints,Length\n4,3.1\n").encode(), columns=columns)
    assert track.to_numpy() == pytest.approx(np.array(ROWS))


STACKED = workbook(A=[["origin"], ["Mark", "t", "x"], ["o", 0, 9], [], ["marble"], *TABLE])
TRIALS = "Run,t,x,y\nfirst,0,9,9\n,1,9,9\n" + "".join(f"last,{t},{x},{y}\n" for t, x, y in ROWS)


@pytest.mark.parametrize(
    ("data", "track"),
    [(STACKED, "marble"), (STACKED, 1), (TRIALS, "last"), (TRIALS, 1), ("t,x\n0,9\n" + text(), 1)],
    ids=range(5),
)
def test_tracks_below_one_another(data, track):
    assert read(data, track=track).to_numpy() == pytest.approx(np.array(ROWS))


@pytest.mark.parametrize(
    ("reader", "data", "last_row"),
    [
        (lp.read_track, "0 5\n2 7\n", [2, 7, 0]),
        (lp.read_track, "a,0,5,1,9\nb,2,7,3,9\n", [2, 7, 3]),
        (lp.read_track, "Aika;Paikka\n0;5\n2;7\n", [2, 7, 0]),
        (lp.read_track, "Area X Y Slice\n1 9 4 5 1\n2 9 6 7 3\n", [0.1, 6, 7]),
        (lp.read_track, "Frame,x (px)\n0,500\n60,700\n", [2, 0.7, 0]),
        (lp.read_track, "t,x,angle\n0,1,180\n", [0, 1, 0, math.pi]),
        (lp.read_track, "t;x\n0;1,234\n", [0, 1234, 0]),
        (lp.read_track, TRIALS, [1, 9, 9]),
        (lp.read_track, STACKED, [0, 9, 0]),
        (lp.read_track, zipped({"a.csv": "t,x\n1,2\n", "b.csv": text()}), [1, 2, 0]),
        (lp.read_bounces, "loud,0.5\nfaint,0.9\n", [0.9]),
        (lp.read_bounces, "Trial,t\n1,0.5\n1,0.9\n2,0.4\n2,0.7\n", [0.9]),
    ],
    ids=range(12),
)
def test_advice_works_when_followed(reader, data, last_row):
    data, options = data.encode() if isinstance(data, str) else data, {}
    for _ in range(3):
        try:
            table = reader(data, **options)
            break
        except lp.InputError as error:
            key, value = re.search(
                r"""(\w+)=(\[.*?\]|'.*?'|".*?"|[\d./]*\d)""", str(error)
            ).groups()
            options[key] = 1 / 30 if value == "1/30" else literal_eval(value)
    assert options
    assert list(table.iloc[-1]) == pytest.approx(last_row)
