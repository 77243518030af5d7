"""What every request of one server shares."""

from dataclasses import dataclass, field

from core.model import Model
from dashboard.jobs import Jobs
from dashboard.profiles import Profiles


@dataclass
class Site:
    model: Model
    """Replaced whole when the catalogue is switched. A request reads it once, into its ``Visit``."""
    local: bool
    """Whether only this machine can reach the server. Only then may a page start jobs or switch the catalogue."""
    jobs: Jobs = field(default_factory=Jobs)
    profiles: Profiles = field(default_factory=Profiles)
