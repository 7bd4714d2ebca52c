"""Tables: where they are on a page, and their cells, headings and rows."""
