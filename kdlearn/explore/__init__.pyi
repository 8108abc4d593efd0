from .balls import unit_balls as unit_balls
from .base import Explorer as Explorer
from .building import tree_building as tree_building
from .regions import decision_regions as decision_regions
from .searching import search_steps as search_steps
from .voting import vote as vote
