"""Pictures of pages and elements, and the links to them."""

from PIL import Image

from app.exhibit import Exhibit
from store.documents import Visible
from store.elements import Element
from store.geometry import Box
from store.pictures import crop, highlight, jpeg, open_render


def page_image(exhibit: Exhibit, document_id: str, page: int) -> Image.Image:
    return open_render(exhibit.store.pages.render(document_id, page))


def crop_image(exhibit: Exhibit, element: Element, location: int = 0) -> Image.Image:
    place = element.locations[location]
    return crop(page_image(exhibit, element.document_id, place.page), place.box, element.turn)


def page_picture(
    exhibit: Exhibit,
    document_id: str,
    page: int,
    box: Box | None = None,
    width: int | None = None,
    visible: Visible = None,
) -> bytes:
    """A JPEG, with the box highlighted."""
    exhibit.store.documents.get(document_id, visible)
    if not (box or width):
        return exhibit.store.pages.render(document_id, page)
    image = page_image(exhibit, document_id, page)
    image = highlight(image, box) if box else image
    if width:
        image.thumbnail((width, image.height))
    return jpeg(image)


# Links name a page and a box rather than an element, so that they outlast any re-index or parser.
def view_url(document_id: str, page: int, box: Box) -> str:
    return f"/view/{document_id}/{page}?box={_spelled(box)}"


def image_url(document_id: str, page: int, box: Box) -> str:
    return f"/v1/documents/{document_id}/pages/{page}/image?box={_spelled(box)}"


def crop_url(element_id: str) -> str:
    return f"/v1/elements/{element_id}/crop"


def _spelled(box: Box) -> str:
    return ",".join(f"{edge:.4f}" for edge in box.on_page())
