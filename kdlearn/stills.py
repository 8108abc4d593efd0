"""Keeping notebooks free of widgets that died with their kernel.

A saved widget view shows "model not found" once its kernel has gone. Without the view, JupyterLab shows
the rest of the same output, which for an explorer is its still picture.
"""

from typing import Any

from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
WIDGET_STATE = "application/vnd.jupyter.widget-state+json"


def drop_widget_views(notebook: dict[str, Any]) -> None:
    """Remove the views, but for a learner's own widgets whose state is saved in the notebook."""
    saved = notebook.get("metadata", {}).get("widgets", {}).get(WIDGET_STATE, {}).get("state", {})
    for cell in notebook.get("cells", []):
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            if WIDGET_VIEW in data and (
                "image/png" in data or data[WIDGET_VIEW].get("model_id") not in saved
            ):
                del data[WIDGET_VIEW]


class StillsManager(AsyncLargeFileManager):
    """Drops the views when a notebook is saved, and on opening one that was saved with them elsewhere."""

    async def get(self, *arguments: Any, **options: Any) -> Any:
        return _without_views(await super().get(*arguments, **options))

    async def save(self, model: dict[str, Any], path: str = "") -> Any:
        return await super().save(_without_views(model), path)


def _without_views(model: dict[str, Any]) -> dict[str, Any]:
    if model.get("type") == "notebook" and isinstance(model.get("content"), dict):
        drop_widget_views(model["content"])
    return model
