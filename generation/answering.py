"""A question and its evidence become a checked, cited answer, or a plain refusal."""

import asyncio
import time

from generation.conversation import Conversation, OnStep
from generation.declining import Searched, bears_on, evidence_only, not_found
from generation.evidence import Evidence, Pixels
from generation.lookup.answer import look_up
from generation.model import VisionModel
from generation.tools import Shelf
from prompts.loader import Prompts
from store.answers import Answer


async def answer_question(
    question: str,
    evidence: list[Evidence],
    searched: Searched,
    prompts: Prompts,
    model: VisionModel | None,
    pixels: Pixels,
    shelf: Shelf | None = None,
    on_step: OnStep = lambda step: None,
) -> Answer:
    """Raises ModelError if the model's server gives no reply at all."""
    if model and evidence:
        asking = Conversation(question, evidence, prompts, model, pixels, shelf, on_step)
        return await asking.answer(searched)
    started = time.monotonic()
    answer = await asyncio.to_thread(_without_model, question, evidence, searched)
    answer.context = [one.element.id for one in evidence]
    answer.seconds["look_up"] = time.monotonic() - started
    return answer


def _without_model(question: str, evidence: list[Evidence], searched: Searched) -> Answer:
    if answer := look_up(question, evidence):
        return answer
    if not bears_on(question, evidence):
        return not_found(question, searched, "Nothing that was retrieved bears on the question.")
    reason = "No one cell, chart point or sentence meets the question, and no model is configured."
    return evidence_only(question, evidence, reason)
