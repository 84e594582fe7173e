"""`python -m banditcheck FILE.py:NAME` or `MODULE:NAME` serves a policy without any glue."""

import importlib
import operator
import sys
from pathlib import Path

from ._serve import claim_streams, serve


def main() -> None:
    source, _, name = sys.argv[-1].rpartition(":")
    if len(sys.argv) != 2 or not source or not name:
        sys.exit("usage: python -m banditcheck FILE.py:NAME or MODULE:NAME")
    # Before the import, which may print.
    claim_streams()
    if source.endswith(".py"):
        path = Path(source).resolve(strict=True)
        sys.path.insert(0, str(path.parent))
        source = path.stem
    serve(operator.attrgetter(name)(importlib.import_module(source)))


if __name__ == "__main__":
    main()
