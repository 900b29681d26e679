from tagsmith.features._listing import Listing
from tagsmith.features._network import Network
from tagsmith.learn.schedule import Schedule

class Sample:
    def __init__(
        self, listing: Listing, network: Network, schedule: Schedule, seed: int
    ) -> None: ...
