from tagsmith.features._folds import Folds
from tagsmith.features._weights import WeightTable

class Scorer:
    def __init__(self, folds: Folds, table: WeightTable) -> None: ...
