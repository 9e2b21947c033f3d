"""Puts the stand-ins in the place of their packages."""

import importlib
import pkgutil
import sys
import warnings

PACKAGES = ("bert_score", "evaluate", "jiwer", "rouge_score", "sacrebleu", "seqeval")


def install(*packages: str) -> None:
    """Makes `import sacrebleu` and its like give the stand-ins, in this process only.

    Call it before importing the code that uses them. Without arguments it covers bert_score,
    evaluate, jiwer, rouge_score, sacrebleu and seqeval.
    """
    for package in packages:
        if package not in PACKAGES:
            raise ValueError(f"install takes some of {', '.join(PACKAGES)}, not {package!r}")
    for package in packages or PACKAGES:
        _install(package)


def _install(package: str) -> None:
    prefix = f"{__package__}."
    ours = importlib.import_module(prefix + package)
    if sys.modules.get(package) not in (None, ours):
        warnings.warn(
            f"{package} was imported before install(), and the code that imported it keeps it",
            RuntimeWarning,
            stacklevel=3,
        )
        for name in [name for name in sys.modules if name.startswith(f"{package}.")]:
            del sys.modules[name]
    sys.modules[package] = ours
    # Otherwise each submodule would load again under the other name, with classes of its own.
    for module in pkgutil.walk_packages(ours.__path__, f"{ours.__name__}."):
        if "._" not in module.name:
            sys.modules[module.name.removeprefix(prefix)] = importlib.import_module(module.name)
