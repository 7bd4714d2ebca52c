"""Spreadsheets, read as people save them and written so that they are safe to open."""
