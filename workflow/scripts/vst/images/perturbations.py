"""The perturbations. Each turns an item into the item that the methods see under it."""

from collections.abc import Callable

from vst.images.store import ImageStore
from vst.records import Item

PERTURBATIONS: dict[str, Callable[[Item, ImageStore], Item]] = {
    "base": lambda item, store: item,
}


def perturb(item: Item, name: str, store: ImageStore) -> Item:
    return PERTURBATIONS[name](item, store).model_copy(update={"perturbation": name})
