"""Routes and commands are found by their folder, so that no list of them can fall behind."""

import pkgutil
from importlib import import_module
from types import ModuleType
from typing import Any


def members(package: ModuleType, name: str) -> list[Any]:
    """The member of this name from each module of the package that has one."""
    found = pkgutil.iter_modules(package.__path__, f"{package.__name__}.")
    modules = (import_module(module.name) for module in found)
    return [getattr(module, name) for module in modules if hasattr(module, name)]
