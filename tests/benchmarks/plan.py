"""How much of a topic to run."""

from dataclasses import dataclass

_QUICK_SHARE = 5


@dataclass(frozen=True)
class Plan:
    quick: bool
    cases: frozenset[str]  # those asked for by name; none means all

    @property
    def runs(self):
        return 3 if self.quick else 5

    @property
    def seconds_each(self):
        """A contender is not run again once it has had this long on a case."""
        return 0.3 if self.quick else 4

    def includes(self, case, slow=False):
        return case in self.cases if self.cases else not (slow and self.quick)

    def scaled(self, count):
        """Of trees or rows, where a quick run makes do with fewer."""
        return count // _QUICK_SHARE if self.quick else count
