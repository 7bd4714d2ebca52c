"""Questionnaires: the same questions put to many documents, reviewed and exported."""
