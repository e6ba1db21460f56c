"""The study key `search`, and the options of the method `search`."""

from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from vst.models.model import KeyVariable
from vst.settings import LocalPath, Settings

LIVE_KEYS = ("base_url", "region", "snapshot", "concurrency", "retries", "timeout")
KEYS = {"corpus": ("file",), "serpapi": (*LIVE_KEYS, "api_key_env"), "searxng": LIVE_KEYS}


class Search(Settings):
    backend: Literal["corpus", "serpapi", "searxng"] = "corpus"
    """`corpus` searches local pages by BM25. The others search the web: `serpapi` with a key, and
    `searxng` through your own instance."""
    results: PositiveInt = 10
    """The most pages that one search returns."""
    snippet_characters: Annotated[int, Field(ge=50)] = 500
    """The most characters that the model gets of each page."""

    file: LocalPath | None = None
    """Pages with `title`, `url` and `text`, in any format of an item file. They are added to the
    benchmark's pages."""

    base_url: str | None = None
    """The service's address, which `searxng` needs. Default: SerpAPI's."""
    api_key_env: KeyVariable = "SERPAPI_API_KEY"
    """The environment variable that holds the key."""
    region: str | None = None
    """SerpAPI's `kl`, such as `us-en`, or SearXNG's `language`."""
    snapshot: str = ""
    """Any word. Results are cached under it, so a new one asks the web again."""
    concurrency: PositiveInt = 4
    """Searches at once."""
    retries: NonNegativeInt = 4
    """Further tries after a search that failed or was rate-limited."""
    timeout: PositiveFloat = 60
    """Seconds to wait for one search."""

    @model_validator(mode="after")
    def _check_keys(self) -> Self:
        others = {key for keys in KEYS.values() for key in keys} - {*KEYS[self.backend]}
        for key in sorted(others):
            if getattr(self, key) != Search.model_fields[key].default:
                raise ValueError(
                    f"the back end {self.backend} has no use for `{key}`; "
                    "remove it, or set `backend`"
                )
        if self.backend == "searxng" and not self.base_url:
            raise ValueError("searxng needs `base_url`, such as http://127.0.0.1:8888")
        address = urlsplit(self.base_url or "http://host")
        if address.scheme not in ("http", "https") or not address.hostname:
            raise ValueError("`base_url` must start with http:// or https:// and name a host")
        if address.username or address.query:
            raise ValueError(
                "`base_url` is written to the manifest, so it may hold no password or `?`"
            )
        return self


class StudyKeys(Settings):
    search: Search = Search()
    """Where the method `search` looks things up."""


class Options(Settings):
    mode: Literal["native", "prompt", "guided"] = "prompt"
    """`native` puts the tool in the API's `tools` field, with its query in three parts. `prompt`
    describes it in the prompt, with one argument. `guided` makes one search for a model that cannot
    write a call."""
    steps: PositiveInt = 20
    """The most calls. One more reply must then answer, or the item is `truncated`."""
