"""k-nearest neighbours and kd-trees: the package behind the course."""

import lazy_loader

# The public names are in __init__.pyi. Each loads on first use, so this import stays quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
