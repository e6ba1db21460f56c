"""An image with the words on it: what every tool starts from."""

from dataclasses import astuple, dataclass
from functools import cached_property
from typing import Protocol

from PIL import Image

from vst.cache import Cache
from vst.hashing import digest
from vst.images.store import pixel_hash
from vst.records import Box


@dataclass(frozen=True)
class Word:
    text: str
    box: Box
    confidence: float  # from 0 to 1


class OcrEngine(Protocol):
    """Threads share one engine. A broken installation raises `UserError`, which stops the run."""

    # All that decides its output: name, version, languages, and a hash of our code that drives it.
    identity: str

    def read(self, image: Image.Image) -> list[Word]: ...


class Page:
    def __init__(self, image: Image.Image, engine: OcrEngine, cache: Cache) -> None:
        self.image = image
        self.engine = engine
        self.cache = cache

    @cached_property
    def words(self) -> list[Word]:
        """Every word with its box. An image is read once, whichever tools and paths ask."""
        key = digest("words", self.engine.identity, pixel_hash(self.image))
        stored = self.cache.get(key)
        if stored is None:
            stored = self.cache.put(key, [astuple(word) for word in self.engine.read(self.image)])
        return [Word(text, tuple(box), confidence) for text, box, confidence in stored]

    def of(self, image: Image.Image) -> "Page":
        """Give a page for another image, such as an enlarged crop, with the same engine."""
        return Page(image, self.engine, self.cache)
