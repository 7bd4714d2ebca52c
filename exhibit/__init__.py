"""A client for a running Exhibit server. It imports none of the server's packages."""

from exhibit.client import Client, NotAdded
from exhibit.connection import ExhibitError
from exhibit.questionnaire import Questionnaire
from exhibit.records import Answer, Cell, Citation, Discrepancy, Document, Fact, Hit, Records

__all__ = [
    "Answer",
    "Cell",
    "Citation",
    "Client",
    "Discrepancy",
    "Document",
    "ExhibitError",
    "Fact",
    "Hit",
    "NotAdded",
    "Questionnaire",
    "Records",
]
