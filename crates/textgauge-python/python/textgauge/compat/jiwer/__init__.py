"""Stands in for jiwer 4.0.0. The reference comes first."""

from .alignment import *
from .measures import *
from .process import *
from .transformations import *
from .transforms import *
