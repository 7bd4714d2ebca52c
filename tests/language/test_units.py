import pytest

from language.units import factor, unit_stated


@pytest.mark.parametrize(
    ("heading", "unit", "scale"),
    [
        ("Scope 1 emissions (in tons CO2e)", "t CO2e", 1),
        ("Scope 1 - in tCO2-eq", "t CO2e", 1),
        ("MtCO2eq", "Mt CO2e", 1),
        ("Emissions (MT CO2e)", "t CO2e", 1),
        ("by source (million tonnes CO2-e)", "t CO2e", 10**6),
        ("2019 €m", "EUR", 10**6),
        ("30 June 2019 $’000", "$", 1000),
        ("($ in millions) For the year", "$", 10**6),
        ("(in thousands, except per share amounts)", "", 1000),
        ("millions of EUR", "EUR", 10**6),
        ("Oil (B$)", "$", 10**9),
        ("E-waste (Units: 10,000 tonnes)", "t", 10**4),
        ("Sales (100 million yen)", "JPY", 10**8),
        ("Sites that emit 10,000 tonnes", "", 1),
        ("MSEK", "SEK", 10**6),
        ("gCO2eq/kWh", "g CO2e/kWh", 1),
        ("Intensity (MT CO2e / $M Net Sales)", "t CO2e/million $", 1),
        ("Intensity (MT CO2e / ‘000 Sq ft)", "t CO2e/thousand ft2", 1),
        ("Total energy consumed (terajoules)", "TJ", 1),
        ("Water withdrawn (million cubic metres)", "m3", 10**6),
        ("Expected life (in years)", "year", 1),
        ("Total energy in Gwh", "GWh", 1),
        ("Energy (eMWh)", "MWh", 1),
        ("Capacity (mWh)", "", 1),
        ("Sales (ktonnes)", "kt", 1),
        ("Fuel (tonnes of oil equivalent)", "toe", 1),
        ("Change %", "%", 1),
        ("Sites that use > 50 ktoe", "", 1),
        ("Class A shares", "", 1),
        ("Year ended 30 June", "", 1),
        ("Intensity per tonne of steel", "", 1),
    ],
)
def test_units_of_headings(heading, unit, scale):
    stated = unit_stated(heading)
    assert (stated.unit, stated.scale) == (unit, scale)


@pytest.mark.parametrize(
    ("unit", "wanted", "times"),
    [
        ("TJ", "GJ", 1000),
        ("TWh", "TJ", 3600),
        ("Mt CO2e", "t", 10**6),
        ("ML", "m3", 1000),
        ("l/min", "m3/h", 0.06),
        ("t CO2e/million USD", "kg CO2e/USD", 0.001),
        ("USD", "AUD", None),
        ("$", "USD", None),
        ("t CO2e", "t CH4", None),
        ("t", "t/t", None),
        ("MW", "MWh", None),
    ],
)
def test_conversion(unit, wanted, times):
    assert factor(unit, wanted) == (times and pytest.approx(times))
