"""Fast text classification, and a feature store for it in one SQLite file.

TextClassifier and TextVectorizer are scikit-learn estimators, and need no store. `open` gives the
verbs of the `fstore` command as methods. `load_model` loads a model for a service, and `load` adds
the SQL functions to a `sqlite3` connection.
"""

# Each name is imported on first use, so that neither the command nor a service waits for
# scikit-learn and pandas to load.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from fstore._classifier import TextClassifier as TextClassifier
    from fstore._errors import Error as Error
    from fstore._errors import FaultFoundError as FaultFoundError
    from fstore._errors import FstoreWarning as FstoreWarning
    from fstore._errors import InputError as InputError
    from fstore._errors import StoreBusyError as StoreBusyError
    from fstore._errors import StoreError as StoreError
    from fstore._extension import extension_path as extension_path
    from fstore._extension import load as load
    from fstore._model import Model as Model
    from fstore._model import Prediction as Prediction
    from fstore._model import load_model as load_model
    from fstore._render import to_latex as to_latex
    from fstore._render import to_markdown as to_markdown
    from fstore._render import to_svg as to_svg
    from fstore._store import Report as Report
    from fstore._store import Store as Store
    from fstore._store import open as open
    from fstore._vectorizer import TextVectorizer as TextVectorizer

    __version__: str
else:
    _MODULES = {
        "_classifier": "TextClassifier",
        "_errors": "Error FaultFoundError FstoreWarning InputError StoreBusyError StoreError",
        "_extension": "extension_path load",
        "_model": "Model Prediction load_model",
        "_render": "to_latex to_markdown to_svg",
        "_store": "Report Store open",
        "_vectorizer": "TextVectorizer",
    }
    _HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}

    # `open` is left out, as it would hide the built-in function.
    __all__ = sorted(_HOMES.keys() - {"open"})

    def __getattr__(name):
        from importlib import import_module

        if name == "__version__":
            return import_module("importlib.metadata").version("fstore")
        if name not in _HOMES:
            raise AttributeError(f"module 'fstore' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"fstore.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__():
        return [*_HOMES, "__version__"]
