"""How text says things: quantities, units, periods, companies, footnote marks and terms."""
