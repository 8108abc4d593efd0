import asyncio

import nbformat
from nbformat.sign import MemorySignatureStore, NotebookNotary
from nbformat.v4 import new_code_cell, new_notebook, new_output

from kdlearn.stills import WIDGET_STATE, WIDGET_VIEW, StillsManager


def notebook(*, with_dead_views):
    def output(model, dead, **data):
        view = {WIDGET_VIEW: {"model_id": model}} if with_dead_views or not dead else {}
        return new_output("display_data", {"text/plain": model, **view, **data})

    outputs = [
        new_output("stream", text="my result\n"),
        output("explorer", True, **{"image/png": "AAAA"}),
        output("progress bar", True),
        output("my slider", False),
    ]
    state = {WIDGET_STATE: {"state": {"explorer": {}, "my slider": {}}}}
    return new_notebook(cells=[new_code_cell("mine()", id="a", outputs=outputs)], metadata={"widgets": state})


def manager(folder):
    notary = NotebookNotary(secret=b"test", store_factory=MemorySignatureStore)
    return StillsManager(root_dir=str(folder), notary=notary)


def test_saving_drops_dead_views_and_nothing_else(tmp_path):
    model = {"type": "notebook", "content": notebook(with_dead_views=True)}
    asyncio.run(manager(tmp_path).save(model, "a.ipynb"))
    assert nbformat.read(tmp_path / "a.ipynb", 4) == notebook(with_dead_views=False)


def test_opening_hides_dead_views_and_leaves_the_file_alone(tmp_path):
    nbformat.write(notebook(with_dead_views=True), path := tmp_path / "a.ipynb")
    before = path.read_bytes()
    opened = asyncio.run(manager(tmp_path).get("a.ipynb"))["content"]
    assert opened.cells[0].outputs == notebook(with_dead_views=False).cells[0].outputs
    assert path.read_bytes() == before
