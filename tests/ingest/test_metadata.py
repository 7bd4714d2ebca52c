import asyncio

import pytest

from ingest.metadata.evidence import Evidence, FileDetails
from ingest.metadata.infer import infer_metadata
from ingest.profile import infer_profile
from ingest.reading import Block, PageReading
from prompts.loader import Prompts
from store.elements import Element, Location, Page, Word
from store.geometry import Box
from tests.scripted_model import Say, ScriptedModel

COMMISSION = ["UNITED STATES", "SECURITIES AND EXCHANGE COMMISSION"]
EXACT_NAME = "(Exact name of registrant as specified in its charter)"


def page(*lines, number=1):
    """An element for each line. One that starts with # is set large."""
    elements = []
    for at, line in enumerate(lines):
        text = line.lstrip("# ")
        box = Box(0.1, at / 20, 0.9, at / 20 + (0.03 if line.startswith("#") else 0.012))
        words = [Word(word, box, number, 0) for word in text.split()]
        elements.append(Element("text", [Location(number, box)], text, words=words))
    return elements


def weighed(*lines, name="1.pdf", title="", author="", later=(), header="", known=()):
    margins = [Block("margin", Box(0, 0, 1, 0.02), f"{header} {n}") for n in range(2, 6)]
    readings = [PageReading(Page(2, "text"), [margin]) for margin in margins if header]
    elements = page(*lines) + page(*later, number=3)
    return infer_metadata(Evidence.of(FileDetails(name, title, author), elements, readings), known)


def inferred(*lines, **more):
    return {key: value for key, value in weighed(*lines, **more).tags.items() if value}


@pytest.mark.parametrize(
    ("form", "period", "year"),
    [
        ("10-K", "For the fiscal year ended December 31, 2022", "2022"),
        ("10-K", "For the Fiscal Year Ended January 28, 2023", "2023"),
        ("10-K", "For the fiscal year ended January 1, 2023", "2022"),
        ("10-Q", "For the quarterly period ended July 2, 2023", "2023"),
        ("20-F", "For the fiscal year ended 31 March 2021", "2021"),
        ("8-K", "Date of report (Date of earliest event reported): January 3, 2024", "2024"),
    ],
)
def test_a_filings_cover_gives_its_registrant_and_period(form, period, year):
    cover = [*COMMISSION, f"FORM {form}", "Act of 1934", period, "Lark & Finch", "____", EXACT_NAME]
    found = inferred(*cover, "2.5% Notes due 2031", title="0000123-23-000006")
    day = "3 January " * (form == "8-K")
    assert {key: found[key] for key in ("title", "company", "year")} == {
        "title": f"Lark & Finch Form {form} {day}{year}",
        "company": "Lark & Finch",
        "year": year,
    }


@pytest.mark.parametrize(
    ("ended", "text", "period"),
    [
        ("December 31, 2022", "the year ended June 30, 2022", "Q2 2023"),
        ("December 31, 2022", "the year ended June 30, 2022" + ", in fiscal 2022" * 6, "Q2 2023"),
        ("July 2, 2023", "the year ended January 1, 2023", "Q2 2023"),
        ("April 29, 2023", "the year ended January 28, 2023" + ", in fiscal 2024" * 6, "Q1 2024"),
        ("October 28, 2023", "the year ended January 28, 2023" + ", in fiscal 2023" * 6, "Q3 2023"),
    ],
)
def test_a_quarter_is_counted_in_the_companys_own_year(ended, text, period):
    cover = [
        *COMMISSION,
        "FORM 10-Q",
        f"For the quarterly period ended {ended}",
        "Lark",
        EXACT_NAME,
    ]
    found = inferred(*cover, later=[f"See our report for {text}."])
    assert (found["title"], found["year"]) == (f"Lark Form 10-Q {period}", period[-4:])


@pytest.mark.parametrize(
    ("lines", "ticker"),
    [
        (["Trading Symbol(s)", "Name of each exchange", "Class A Stock", "LRK", "NYSE"], "LRK"),
        (["Trading Symbol", "COMMON STOCK", "LRK.B", "The Nasdaq Stock Market LLC"], "LRK.B"),
        (["Trading Symbol", "Shares", "LK", "New York Stock Exchange", "Notes", "LK27"], "LK"),
        (["Trading Symbol(s)", "None", "N/A", "N/A"], None),
        (["Our common stock is listed in London under the symbol “LRK.”"], "LRK"),
        (["Shares of Finch Inc. trade under the symbol “FNC”."], None),
        (["Lark, Inc. (NASDAQ: LRK) has bought Finch Inc. (NYSE: FNC)."], "LRK"),
        (["We have bought Finch Inc. (NYSE: FNC)."], None),
    ],
)
def test_a_report_gives_its_own_ticker(lines, ticker):
    assert inferred(*COMMISSION, "FORM 10-K", "Lark", EXACT_NAME, *lines).get("ticker") == ticker


@pytest.mark.parametrize(
    ("text", "name"),
    [("Finch's parks grew.", "Finch"), ("Finch's games outsold Walter's.", None)],
)
def test_a_short_name_is_the_companys_own_and_not_a_divisions(text, name):
    cover = [*COMMISSION, "FORM 10-K", "Walter Finch Inc.", EXACT_NAME]
    assert inferred(*cover, later=[text] * 5).get("short_name") == name


def test_a_filings_cover_counts_behind_a_glossy_one_but_a_mention_of_it_does_not():
    form = [*COMMISSION, "FORM 10-K", "For the fiscal year ended May 31, 2021", "Lark", EXACT_NAME]
    assert inferred("# Moving on", later=form)["title"] == "Lark Form 10-K 2021"
    mention = ["See our Form 10-K, filed with the Securities and Exchange Commission."]
    assert inferred("# Moving on", later=mention) == {"title": "Moving on"}


def test_a_filing_without_the_label_gives_the_first_legal_name():
    cover = [*COMMISSION, "FORM 10-K", "4Q COMPANY", "New York Stock Exchange, Inc."]
    assert inferred(*cover)["company"] == "4Q COMPANY"


@pytest.mark.parametrize(
    ("lines", "company"),
    [
        (["Lark Mills Sustainability Report 2024", "At Lark Mills we spin."], "Lark Mills"),
        (["Lark’s 2024 Annual Report", "Lark grew."], "Lark"),
        (["LEEDS -- Lark Mills, Inc. (NASDAQ: LARK) today announced"], "Lark Mills, Inc."),
        (["© 2021 Lark Audio Co., Ltd. All rights reserved."], "Lark Audio Co., Ltd."),
        (["Copyright © Lark Cloud 2018", "Lark Cloud hosts it."], "Lark Cloud"),
        (["Smith v. Jones", "© 2013 Finch Press. No claim to public works."], None),
        (["LARK MILLS REPORTS FOURTH QUARTER RESULTS", "Lark Mills grew."], "LARK MILLS"),
        (["# 2023 ESG Report", "LARK MILLS", "At Lark Mills, we spin."], "Lark Mills"),
        (["© 2023 Society for Applied Weaving"], None),
        (["# Our neighbours", "At Lark Mills, we saw the looms."], None),
        (["Our Global Sustainability Report"], None),
        (["Directors Annual Report"], None),
        (["Read Our Latest Annual Report"], None),
        (["Copyright Notice"], None),
        (["Copyright And Trademarks"], None),
        (["Cover photo © Getty Images"], None),
        (["FINCH HOLDINGS LLC", "v.", "LARK MILLS INC."], None),
    ],
)
def test_a_company_needs_a_firm_sign(lines, company):
    assert inferred(*lines).get("company") == company


ACTS = ["Lark Mills’ looms hum.", *["Lark Mills has looms, and Finch is a supplier."] * 3]
ACTS += ["Lark Mills is growing."]


def test_a_report_with_no_name_in_its_title_is_known_by_several_weak_signs():
    assert inferred("# Climate Report 2023", "LarkMills", later=ACTS)["company"] == "Lark Mills"
    running = inferred("# Onwards", later=ACTS, header="Lark Mills | 2023 Impact Report")
    assert (running["company"], running["year"]) == ("Lark Mills", "2023")
    assert inferred("# ESG Report", later=ACTS, author="Lark Mills")["company"] == "Lark Mills"


def test_the_subject_of_a_study_or_the_auditor_of_a_report_is_not_its_company():
    study = ["Norway has fjords.", "Norway’s coast is long.", "Norway is cold."] * 2
    assert (
        weighed("# Norway", later=study, name="Norway.pdf", header="Norway").tags["company"] == ""
    )
    assured = page("# Annual Report 2023") + page("© 2024 Finch Audit LLP", number=40)
    assert infer_metadata(Evidence.of(FileDetails("1.pdf"), assured)).tags["company"] == ""


def test_a_heading_that_nothing_bears_out_is_only_suggested():
    alone = weighed("# Lark Mills Sustainability Report 2023")
    assert (alone.tags["company"], alone.possible_companies) == ("", ["Lark Mills"])
    named = inferred("# Lark Mills Sustainability Report 2023", name="lark_mills_7.pdf")
    assert named["company"] == "Lark Mills"


def test_a_company_is_spelt_as_the_library_has_it_but_a_longer_name_is_another():
    notice = "© 2021 LARK MILLS PLC"
    assert inferred(notice, known=["Finch", "Lark Mills"])["company"] == "Lark Mills"
    assert inferred(notice, known=["Lark", "Lark Mills Bank"])["company"] == "LARK MILLS PLC"


@pytest.mark.parametrize(
    ("cover", "statement", "year", "end"),
    [
        ("Sustainability Report 2024", "for the year ended 31 December 2023", "2023", "12-31"),
        ("Sustainability Report 2024", "covers 1 July 2023 to 30 June 2024", "2024", "06-30"),
        ("Annual Report 2022/23", "for the 52 weeks ended April 1, 2023", "2023", "04-01"),
        ("FY23 Impact Report", "open from 1 May to 30 June 2023", "2023", None),
        ("Transition Plan 2024", "for the year ended 31 December 2023", "2024", "12-31"),
        ("Impact Report", "for the year ended February 30, 2023", None, None),
    ],
)
def test_the_year_is_the_one_reported_on(cover, statement, year, end):
    found = inferred(f"# {cover}", later=[f"It is {statement}."])
    assert (found.get("year"), found.get("fiscal_year_end")) == (year, end)


@pytest.mark.parametrize(
    ("period", "year"),
    [
        ("fiscal year ended January 29, 2023", "2022"),
        ("quarterly period ended July 2, 2023", "2024"),
    ],
)
def test_a_fiscal_year_goes_by_the_companys_own_name_for_it(period, year):
    prose = [f"Sales rose in fiscal {year}."] * 6 + ["They fell in fiscal 2023."] * 2
    assert inferred(*COMMISSION, "FORM 10-K", f"For the {period}", later=prose)["year"] == year


@pytest.mark.parametrize(
    ("lines", "year"),
    [
        (["# Goals 2023-2027", "# Progress report 2023"], "2023"),
        (["# Net zero by 2050", "March 9, 2021"], "2021"),
        (["# Vision 2030", "Sustainability Report 2022"], "2022"),
        (["# Views of the economy", "FOR RELEASE JULY 30, 2020"], "2020"),
        (["# Results for fiscal 2022", "March 9, 2023"], "2022"),
        (["# Lark Reports Full-Year 2022 Results; Provides 2023 Outlook"], "2022"),
        (["# From 2019 and 2020"], None),
        (["# User manual", "Series 1900", "Founded in 1987, we make pumps."], None),
        (["# Model 2000 pump"], None),
    ],
)
def test_a_year_is_left_out_unless_the_cover_settles_it(lines, year):
    assert inferred(*lines).get("year") == year


def test_the_files_own_title_counts_only_if_the_cover_bears_it_out():
    cover = ["Series 7", "# Coffee machine", "# User manual", "Keep this guide."]
    assert (
        inferred(*cover, title="Microsoft Word - v3.doc")["title"] == "Coffee machine User manual"
    )
    assert inferred(*cover, title="Series 7 User Manual")["title"] == "Series 7 User Manual"
    assert inferred() == {}


@pytest.mark.parametrize(
    ("reply", "profile"),
    [
        ("Sector: utilities\nFramework: GRI, TCFD", {"sector": "Utilities", "framework": "GRI"}),
        ("Sector: Energy, Utilities, Materials\nFramework: none", {}),
        ("Sector: widgets", {}),
        (Say("Sector: Energy", finish_reason="length"), {}),
    ],
)
def test_a_model_gives_a_listed_sector_and_frameworks_that_the_pages_name(reply, profile):
    elements = page("We supply water. " * 500, "We follow the Global Reporting Initiative.")
    with ScriptedModel(reply) as server:
        assert asyncio.run(infer_profile(elements, Prompts(), server.client().complete)) == profile
    assert "We follow the Global" in server.requests[0].text


@pytest.mark.parametrize(
    ("title", "prose", "company"),
    [
        ("Lark Airways Environment and People Report 2023/24", "", "Lark Airways"),
        ("Lark Mills Better Yarn Report 2023", "Lark Mills spins.", "Lark Mills"),
        ("Lark Mills Better Yarn Report 2023", "", None),
        ("Packaging Sustainability Report 2023", "Less packaging is better.", None),
    ],
)
def test_a_report_that_says_we_is_named_by_its_title_unless_that_is_a_topic(title, prose, company):
    speech = "We cut our emissions, and we mean to go on."
    assert inferred(f"# {title}", speech, prose or ".").get("company") == company
