"""The neural part of the package."""

__all__: list[str] = []
