from tagsmith.features._extractor import Extractor
from tagsmith.features._folds import Projection
from tagsmith.features._weights import WeightTable
from tagsmith.features.folding import Division

class Scorer:
    def __init__(
        self,
        extractor: Extractor,
        table: WeightTable,
        projection: Projection | None,
        division: Division,
    ) -> None: ...
