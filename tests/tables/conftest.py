import pytest

import kdlearn as kd


@pytest.fixture
def load(tmp_path):
    """Write text or bytes to a file, and load that."""

    def write_and_load(content, target=-1, features=None, *, name="table.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return kd.load_table(path, target, features, **options)

    return write_and_load
