"""A vision model describes tables and figures. No request is paid for twice."""

from __future__ import annotations

import asyncio
import threading
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import wait
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, replace
from itertools import islice
from weakref import WeakValueDictionary

from app.exhibit import Exhibit
from app.jobs.pipeline.indexing import model_descriptions
from app.use_cases.index_versions import model_key
from app.use_cases.viewing import crop_image
from generation.requests import CutOff, Refused, Reply, Request
from generation.trials import picture_request
from ingest.figures.describe import describe, max_calls
from prompts.loader import PromptFailed, Prompts
from store.described import Described
from store.elements import Element
from store.packing import pack, unpack
from store.versions import DescriptionConfig

AroundCall = Callable[[Element], AbstractContextManager[None]]
ELEMENTS_AT_ONCE = 64

_under_way: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
_under_way_lock = threading.Lock()


class NotAllowed(Exception):
    """Raised before a call that is not to be paid for. Its element stays undescribed."""


@dataclass(frozen=True)
class Paid:
    reply: Reply
    cut_off: str = ""  # the finish reason


def undescribed(
    exhibit: Exhibit, elements: Sequence[Element], config: DescriptionConfig
) -> list[Element]:
    done = model_descriptions(exhibit.store, elements, config)
    return [each for each in elements if config.model and max_calls(each) and each.id not in done]


def describe_document(
    exhibit: Exhibit,
    document_id: str,
    config: DescriptionConfig,
    around_call: AroundCall,
    pages: range | None = None,
) -> None:
    elements = exhibit.store.elements.of(document_id, pages, ["table", "figure"], decoration=False)
    while some := list(islice(elements, ELEMENTS_AT_ONCE)):
        describe_elements(exhibit, some, config, around_call)


def describe_elements(
    exhibit: Exhibit,
    elements: Sequence[Element],
    config: DescriptionConfig,
    around_call: AroundCall = lambda element: nullcontext(),
) -> None:
    """Each is stored as it arrives. If any fails, the others still finish before it is raised."""

    def keep(element: Element, described: Described) -> None:
        key = model_key(config, element.kind)
        exhibit.store.descriptions.put_by_model(element.id, key, pack(described))

    def one(element: Element) -> None:
        ask = cached_ask(exhibit, element.document_id, lambda: around_call(element))
        picture = crop_image(exhibit, element)
        with suppress(NotAllowed):
            keep(element, asyncio.run(describe(element, picture, Prompts(config.prompts), ask)))

    wanting = undescribed(exhibit, elements, config)
    started = [exhibit.model_calls.submit(one, element) for element in wanting]
    wait(started)
    takes_pictures = False
    for element, future in zip(wanting, started, strict=True):
        try:
            future.result()
        except PromptFailed as error:
            keep(element, Described("fallback", str(error)))
        except Refused as error:
            # Only a server that takes another picture is known to be at odds with this one alone.
            takes_pictures = takes_pictures or _takes_pictures(exhibit)
            if not takes_pictures:
                raise
            keep(element, Described("fallback", error.cause))


def _takes_pictures(exhibit: Exhibit) -> bool:
    assert exhibit.model
    try:
        with suppress(CutOff):
            asyncio.run(exhibit.model.complete(picture_request()))
    except Refused:
        return False
    return True


def cached_ask(
    exhibit: Exhibit,
    document_id: str,
    around_call: Callable[[], AbstractContextManager[None]] = nullcontext,
) -> Callable[[Request], Awaitable[Reply]]:
    """It blocks, so each caller needs a thread and an event loop of its own."""
    model, cache = exhibit.model, exhibit.store.cache
    assert model is not None

    async def pay(request: Request) -> bytes:
        with around_call():
            try:
                return pack(Paid(replace(await model.complete(request), sent="")))
            except CutOff as error:
                return pack(Paid(replace(error.reply, sent=""), error.finish_reason))

    async def ask(request: Request) -> Reply:
        key = model.fingerprint(request)
        with _under_way_lock:
            lock = _under_way.setdefault(key, threading.Lock())
        with lock:  # copies of a figure make the same request at the same time
            packed = cache.get([key]).get(key)
            if not (packed and unpack(Paid, packed).reply.text):
                packed = await pay(request)
            paid = unpack(Paid, packed)
            if paid.reply.text:  # nothing at all says more of the server than of the request
                cache.put(document_id, {key: packed})
        if paid.cut_off:
            raise CutOff(paid.reply, paid.cut_off)
        return paid.reply

    return ask
