"""The store as one object: SQL and blobs, which together are the truth."""

from store.blobs import Blobs
from store.sql.answers import Answers
from store.sql.copies import Copies
from store.sql.database import Database
from store.sql.descriptions import Cache, Descriptions
from store.sql.documents import Documents
from store.sql.elements import Elements
from store.sql.facts import Facts
from store.sql.files import Files
from store.sql.hits import Hits
from store.sql.jobs import Jobs
from store.sql.keys import Keys
from store.sql.metrics import Metrics
from store.sql.pages import Pages
from store.sql.prompts import PromptHistory
from store.sql.questionnaires import Questionnaires
from store.sql.repairs import Repairs
from store.sql.schema import migrate
from store.sql.versions import Versions


class Store:
    def __init__(self, database_url: str, blobs: Blobs) -> None:
        self.database = database = Database(database_url)
        migrate(database)
        self.blobs = blobs
        self.files = Files(database, blobs)
        self.documents = Documents(database)
        self.pages = Pages(database, blobs, self.files)
        self.elements = Elements(database)
        self.facts = Facts(database)
        self.repairs = Repairs(database)
        self.copies = Copies(database)
        self.hits = Hits(database)
        self.versions = Versions(database)
        self.descriptions = Descriptions(database)
        self.cache = Cache(database)
        self.prompts = PromptHistory(database)
        self.keys = Keys(database)
        self.metrics = Metrics(database)
        self.jobs = Jobs(database)
        self.answers = Answers(database)
        self.questionnaires = Questionnaires(database)
