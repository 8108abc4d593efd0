"""Pictures with controls. End a notebook cell with one of these calls to show it."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
