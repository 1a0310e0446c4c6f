"""Awkward values, and what each must become: its canonical text, or the rule that it fails."""

from dataclasses import dataclass, field

INVALID, AMBIGUOUS, MISSING, OUT_OF_RANGE, UNEXPECTED = (
    "!invalid",
    "!ambiguous",
    "!missing",
    "!out_of_range",
    "!unexpected",
)
LONG = "1" + ",000" * 5000


@dataclass
class Column:
    """`values` maps a text, or (text, its file's mark or order, or 'native'), to the result. 'old' is format 1."""

    options: object
    values: dict
    invalid: str = ""
    settings: dict = field(default_factory=dict)

    def cases(self):
        values = self.values | {text: INVALID for text in self.invalid.split("|") if text}
        return [(*(key if isinstance(key, tuple) else (key, None)), result) for key, result in values.items()]


def at(clock, day="2025-10-27"):
    return f"{day}T{clock}{'00:00:00.000000'[len(clock) :]}Z"


DAY = "2025-10-27"
CHICAGO = {"time_zone": "America/Chicago"}
STRICT = CHICAGO | {"decimal_mark": ",", "date_order": "mdy", "null_values": ["NULL", "-999", "n'a"]}

# fmt: off
COLUMNS = {
    "order": Column({"type": "text", "required": True}, {
        "007": "007", " a b\t\r\n": "a b", "\xa0é\u202f": "é", "a\u2003": "a\u2003", "NULL": "NULL", "ten": "ten",
        " ten": "ten",
        "": MISSING, " \xa0": MISSING, None: MISSING, "O'Brien\\": "O'Brien\\",
    }),
    "1größe": Column({"type": "text", "values": ["NO", "O'B", "${x}"]}, {
        "NO": "NO", " O'B": "O'B", "${x}": "${x}", "no": UNEXPECTED, None: None,
    }),
    "code": Column({"type": "text", "pattern": r"^[A-Z]{2}\s?\d{3,4}$|x.y|(?:\p{Lu}[^\S]'\.)"}, {
        "AB123": "AB123", " AB 1234\n": "AB 1234", "x\ry": "x\ry", "É '.": "É '.", "x\ny": UNEXPECTED,
        "AB12345": UNEXPECTED,
        "AB123\u2028": UNEXPECTED, "AB\x0b123": UNEXPECTED, "AB١٢٣": UNEXPECTED, None: None,
    }),
    "flag": Column("boolean", {
        "TRUE": "true", "t": "true", "Yes": "true", "y": "true", "1": "true", "False": "false", "F": "false",
        " no": "false",
        "N": "false", "0": "false", "": None,
    }, "2|on|ja|1.0"),
    "whole": Column("integer", {
        "007": "7", "-0": "0", "+5": "5", "17850.0": "17850", "1,250,000": "1250000", "1,250": AMBIGUOUS,
        ("1,250", "."): "1250",
        "9223372036854775807": "9223372036854775807", "-9223372036854775808": "-9223372036854775808",
        "0" * 50 + "1": "1",
        LONG: INVALID, "1\n2": INVALID,
    }, "12.5|1e3|0x10|1_000|NaN|inf|9223372036854775808|-|.|$|١٢|1 2|12 kg|5%|1" + "0" * 40),
    "money": Column("decimal(9,2)", {
        "12.5": "12.50", ".5": "0.50", "12.": "12.00", "1.250": AMBIGUOUS, "12,5": "12.50", "0,250": "0.25",
        "1.250,00": "1250.00",
        " £41,275.30 ": "41275.30", "1\xa0250,5\u202f€": "1250.50", "1'250.50": "1250.50",
        "₹12,34,567.00": "1234567.00",
        "(12.50)": "-12.50", "$ (12.50)": "-12.50", "12.50-": "-12.50", "\u221212": "-12.00", "-£5": "-5.00",
        "£-5": "-5.00",
        "9999999.990000": "9999999.99", "1,250": AMBIGUOUS, "($1,250)": AMBIGUOUS, ("1.250", "mixed"): AMBIGUOUS,
        ("12.5", "mixed"): "12.50", ("1.250", ","): "1250.00", ("1,250", ","): "1.25", ("12.5", ","): INVALID,
        ("12,5", "."): INVALID, ("1.250", "old"): "1.25", ("1.250", "."): "1.25", ("1.250", "native"): "1.25",
    }, "1.0051|10000000|--5|(-5)|-5-|+-5|(5|$5€|5¢|12,-|12.-|1,25,0|1,2345.0|1.2.3|1,250 000.0|12+|1,250%|Infinity"),
    "tiny": Column("decimal(38,38)", {"0": "0." + "0" * 38, "-.5": "-0.5" + "0" * 37}, "1"),
    "up": Column({"type": "decimal(4,2)", "rounding": "half_up"}, {
        ("1.005", "."): "1.01", ("-1.005", "."): "-1.01",
        "1.00499999999999999999": "1.00", "-0.001": "0.00", "9.9991": "10.00",
    }, "99.9950"),
    "wide": Column({"type": "decimal(38,2)", "rounding": "half_even"}, {
        ("1.005", "."): "1.00", "1.0150": "1.02", "1.00500001": "1.01", "9" * 36 + ".985": "9" * 36 + ".98",
        "8" * 36 + ".995": "8" * 35 + "9.00",
    }, "9" * 36 + ".995"),
    "even": Column({"type": "integer", "rounding": "half_even", "min": -4, "max": 4.0}, {
        "2.5": "2", "3.50": "4", "-2.5": "-2", ".5": "0", "2.51": "3", "4.6": OUT_OF_RANGE, "-5": OUT_OF_RANGE,
    }, "9223372036854775807.5"),
    "rate": Column({"type": "decimal(9,8)", "values": [1.5e-07, "1.50"]}, {
        "0.00000015": "0.00000015", "1,5": "1.50000000", "2": UNEXPECTED,
        "1.500": "1.50000000", ("1.500", "unclear"): AMBIGUOUS, ("1.5", "unclear"): "1.50000000",
    }),
    "day": Column({"type": "date", "min": "0001-01-02"}, {
        **dict.fromkeys([
            DAY, "2025/10/27", "20251027", "27/10/2025", "10/27/25", "27.10.2025", "27. 10. 2025", "27-10-25",
        "27-Oct-25", "27OCT2025",
            "Monday, October 27th, 2025", "27th of October 2025", "2025-Oct-27", "Oct. 27, 2025", "2025-10-27 00:00:00",
            "2025-10-27T00:00:00.000Z", "10/27/2025 12:00 AM",
        ], DAY),
        "1 Sept 68": "2068-09-01", "1-Jan-69": "1969-01-01", "03/03/2025": "2025-03-03", "29/2/2024": "2024-02-29",
        "9999-12-31": "9999-12-31",
        "03/04/2025": AMBIGUOUS, "03.04.2025": AMBIGUOUS, ("3/4/25", "mixed"): AMBIGUOUS,
        ("3/4/25", "dmy"): "2025-04-03",
        ("3/4/25", "mdy"): "2025-03-04", ("10/27/2025", "dmy"): INVALID, ("27/10/2025", "mdy"): INVALID,
        "0001-01-01": OUT_OF_RANGE, ("25-03-14", "unclear"): AMBIGUOUS, ("27/10/2025", "unclear"): DAY,
    }, "2025-02-29|31/04/2025|13/13/2025|0000-01-01|2025|2025-10|today|epoch|infinity|2025-10-27 junk"
       "|2025-10-27 08:00|03/04/2025 08:00"
       "|Tue 27 Oct 2025|27 Octopus 2025|27/10-2025|45957|Oct 2025|27/10/202|00/01/2025"),
    "moment": Column("timestamp", {
        "2025-10-27T08:30:00Z": at("08:30"), "2025-10-27T03:30:00-05:00": at("08:30"),
        "2025-10-27 08:30:00": at("13:30"),
        DAY: at("05"), "27 Oct 2025": at("05"), "10/27/2025 1:05 PM": at("18:05"),
        "27/10/2025 12:05:09 a.m. GMT": at("00:05:09"),
        "Oct 27, 2025 at 12pm": at("17"), "2025-10-27 12:00:00.000000 UTC": at("12"), "2025-10-27 12:00+02": at("10"),
        "Mon, 27 Oct 2025 12:00:00 +0530": at("06:30"), "2025-10-27t12:00:00,123456000z": at("12:00:00.123456"),
        "2025-11-02 01:30:00": at("06:30", "2025-11-02"), "2025-11-02 02:30:00": at("08:30", "2025-11-02"),
        "2025-03-09 03:00:00": at("08", "2025-03-09"), "2100-07-01 00:00:00": at("05", "2100-07-01"),
        "1500-03-01T00:00:00Z": at("00", "1500-03-01"), "03/04/2025 08:00": AMBIGUOUS,
    }, "2025-03-09 02:30:00|2025-10-27 24:00:00|2025-10-27 23:59:60|2025-10-27 13:00 PM|2025-10-27 08:00 CST"
       "|2025-10-27T08:00:00+25:00"
       "|2025-10-27T08:00:00.1234567Z|2025-02-30T08:00:00Z|2025-02-30 08:00:00|08:00|now|9999-12-31 23:59:59"
       "|2025-10-27 8", CHICAGO),
    "shift": Column({"type": "timestamp", "min": DAY, "max": "2025-10-28T00:00:00Z"}, {
        "2025-10-27T05:00:00Z": at("05"), "2025-10-27T04:59:59Z": OUT_OF_RANGE, "2025-10-27 19:00:01": OUT_OF_RANGE,
    }, settings=CHICAGO),
    "fine": Column({"type": "timestamp", "rounding": "half_even"}, {
        "2025-10-27 08:00:00.0000005": at("08"), "2025-10-27 08:00:00.0000015": at("08:00:00.000002"),
        "2025-10-27 08:00:00.00000051": at("08:00:00.000001"), "2025-10-26 23:59:59.9999999": at("00"),
    }),
    "coded": Column({"type": "date", "formats": ["%y%m%d", "%d%m%y", "%b-%y", "%a (%Y.%d.%m)"]}, {
        "251027": DAY, "250231": "2031-02-25", "OCT-25": "2025-10-01", "Mon (2025.27.10)": DAY, DAY: DAY,
    }, "25127|27/10/2025|Tue (2025.27.10)"),
    "stamped": Column({"type": "timestamp", "formats": ["%m/%d/%Y %I.%M %p", "%Y%m%dT%H%M%S.%f%z"]}, {
        "3/4/2025 1.05 pm": at("13:05", "2025-03-04"), "20251027T083000.5+0100": at("07:30:00.5"),
        "2025-10-27T08:30:00Z": at("08:30"),
    }, "3/4/2025|3/4/2025 13.05 pm"),
    "euros": Column({"type": "decimal(9,2)", "required": True}, {
        ("1.250", "old ."): "1250.00", ("1.250", "."): AMBIGUOUS, ("1.250", "mixed"): "1250.00",
        ("1.250", "unclear"): "1250.00", "1,250": "1.25",
        ("1.250", "native"): "1.25", " NULL ": MISSING, "-999": MISSING,
        "n'a": MISSING,
    }, "12.5|null", STRICT),
    "us_day": Column("date", {
        ("03/04/2025", "old dmy"): "2025-03-04", ("03/04/2025", "dmy"): AMBIGUOUS, ("03/03/2025", "dmy"): "2025-03-03",
        ("03/04/2025", "mixed"): "2025-03-04", ("03/04/25", "unclear"): "2025-03-04", "27-Oct-2025": DAY, "NULL": None,
    }, "27/10/2025", STRICT),
    "pointed": Column("decimal(9,3)", {
        ("1.250", ","): AMBIGUOUS, ("1.250", "old ,"): "1.250", ("1.25", ","): "1.250", ("1.250", "unclear"): "1.250",
    }, "12,5", {"decimal_mark": "."}),
    "year_first": Column("date", {
        ("25-10-27", "dmy"): DAY, ("25/10/27", "unclear"): DAY, "251027": DAY, DAY: DAY, "27 Oct 25": DAY,
    }, "27/10/2025|25-13-01", {"date_order": "ymd"}),
}
# fmt: on
